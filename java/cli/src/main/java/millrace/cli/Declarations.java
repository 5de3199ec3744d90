package millrace.cli;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.operations.CompileAndExecutePlanOperation;
import org.apache.flink.table.operations.CreateTableASOperation;
import org.apache.flink.table.operations.LoadModuleOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.ReplaceTableAsOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.apache.flink.table.operations.UnloadModuleOperation;
import org.apache.flink.table.operations.UseOperation;
import org.apache.flink.table.operations.command.AddJarOperation;
import org.apache.flink.table.operations.ddl.AlterOperation;
import org.apache.flink.table.operations.ddl.CompilePlanOperation;
import org.apache.flink.table.operations.ddl.CreateCatalogOperation;
import org.apache.flink.table.operations.ddl.CreateOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.table.operations.ddl.CreateTempSystemFunctionOperation;
import org.apache.flink.table.operations.ddl.CreateViewOperation;
import org.apache.flink.table.operations.ddl.DropCatalogOperation;
import org.apache.flink.table.operations.ddl.DropOperation;
import org.apache.flink.table.operations.ddl.DropTempSystemFunctionOperation;

/**
 * Carries out what a script declares, as far as that changes nothing outside this process. So a
 * production script may be examined: its DROP TABLE drops no real table.
 */
public final class Declarations {
    private static final Set<Class<?>> OF_THE_SESSION =
            Set.of(
                    UseOperation.class,
                    LoadModuleOperation.class,
                    UnloadModuleOperation.class,
                    AddJarOperation.class,
                    CreateCatalogOperation.class,
                    DropCatalogOperation.class,
                    CreateTempSystemFunctionOperation.class,
                    DropTempSystemFunctionOperation.class);

    /** Flink's operations have no common way to name their subject. */
    private static final List<String> SUBJECT_GETTERS =
            List.of(
                    "getTableIdentifier",
                    "getViewIdentifier",
                    "getFunctionIdentifier",
                    "getModelIdentifier",
                    "getCatalogName");

    private final TableEnvironmentInternal tables;

    public Declarations(TableEnvironmentInternal tables) {
        this.tables = tables;
    }

    /** The queries and insertions that make up the operation's job. None if it has no job. */
    public static List<? extends Operation> partsOfJob(Operation operation) {
        if (operation instanceof StatementSetOperation set) {
            return set.getOperations();
        }
        if (operation instanceof CompilePlanOperation compile) {
            return partsOfJob(compile.getOperation());
        }
        if (operation instanceof CompileAndExecutePlanOperation compile) {
            return partsOfJob(compile.getOperation());
        }
        return operation instanceof QueryOperation || operation instanceof ModifyOperation
                ? List.of(operation)
                : List.of();
    }

    /** The table that CREATE TABLE AS or REPLACE TABLE AS makes. */
    public static Optional<CreateTableOperation> createdBy(Operation part) {
        if (part instanceof CreateTableASOperation create) {
            return Optional.of(create.getCreateTableOperation());
        }
        return part instanceof ReplaceTableAsOperation replace
                ? Optional.of(replace.getCreateTableOperation())
                : Optional.empty();
    }

    /** Returns false if it is left out because it would change something that lasts. */
    public boolean declare(Operation operation) {
        if (OF_THE_SESSION.stream().anyMatch(type -> type.isInstance(operation))) {
            tables.executeInternal(operation);
            return true;
        }
        if (!(operation instanceof CreateOperation
                || operation instanceof AlterOperation
                || operation instanceof DropOperation)) {
            return operation.getClass().getSimpleName().matches("(Show|Describe|Explain|Set).*");
        }
        boolean harmless =
                get(operation, "isTemporary").equals(Optional.of(true)) || isInMemory(operation);
        Optional<Operation> safe = harmless ? Optional.of(operation) : asTemporary(operation);
        safe.ifPresent(tables::executeInternal);
        return safe.isPresent();
    }

    /** A table without a connector is its catalog's, and works only there. */
    private static Optional<Operation> asTemporary(Operation operation) {
        if (operation instanceof CreateViewOperation view) {
            return Optional.of(
                    new CreateViewOperation(
                            view.getViewIdentifier(), view.getCatalogView(), true, true));
        }
        if (operation instanceof CreateTableOperation table
                && TableCreations.tableOf(table).getOptions().containsKey("connector")) {
            return Optional.of(
                    TableCreations.of(
                            table.getTableIdentifier(), TableCreations.tableOf(table), true, true));
        }
        return Optional.empty();
    }

    private boolean isInMemory(Operation operation) {
        return SUBJECT_GETTERS.stream()
                .flatMap(getter -> get(operation, getter).stream())
                .findFirst()
                .map(name -> name instanceof ObjectIdentifier id ? id.getCatalogName() : name)
                .flatMap(catalog -> tables.getCatalog(catalog.toString()))
                .filter(catalog -> catalog.getClass() == GenericInMemoryCatalog.class)
                .isPresent();
    }

    private static Optional<Object> get(Operation operation, String getter) {
        try {
            return Optional.ofNullable(operation.getClass().getMethod(getter).invoke(operation));
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }
}
