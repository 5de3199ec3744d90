package millrace.cli.check;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import millrace.cli.Declarations;
import millrace.cli.Failures;
import millrace.cli.Script;
import millrace.cli.ScriptTables;
import millrace.cli.TableCreations;
import millrace.cli.check.Finding.Status;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.operations.ExplainOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.operations.command.ExecutePlanOperation;
import org.apache.flink.table.operations.ddl.CompilePlanOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;

/** Plans the jobs of one script or compiled plan, in an environment of its own. Runs none. */
final class FileCheck {
    private final Path file;
    private final ScriptTables script;
    private final Consumer<Finding> findings;

    /** The plans that the script would have written, whose jobs have been planned. */
    private final Set<String> compiled = new HashSet<>();

    FileCheck(Path file, Map<String, String> options, Consumer<Finding> findings) {
        this.file = file;
        this.findings = findings;
        script = new ScriptTables(options);
    }

    void checkPlan() {
        try {
            report(0, explainPlan(file));
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            findings.accept(Finding.of(file, 0, Status.ERROR, Failures.describe(e)));
        }
    }

    void checkScript() {
        List<Script.Statement> statements;
        try {
            statements = Script.read(file);
        } catch (Script.MalformedException e) {
            findings.accept(Finding.of(file, e.line, Status.ERROR, e.getMessage()));
            return;
        }
        for (Script.Statement statement : statements) {
            try {
                check(script.parse(statement), statement.line());
            } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
                findings.accept(
                        Finding.of(file, statement.line(), Status.ERROR, statement.describe(e)));
            }
        }
    }

    private void check(Operation operation, int line) {
        if (script.changeOptions(operation)) {
            return;
        }
        if (operation instanceof ExplainOperation explain) {
            check(explain.getChild(), line);
            return;
        }
        TableEnvironmentInternal tables = script.tables();
        List<Operation> parts = new ArrayList<>();
        Declarations.partsOfJob(operation).forEach(part -> parts.add(plannable(part)));
        if (operation instanceof CompilePlanOperation compile) {
            compiled.add(compile.getFilePath());
        }
        if (operation instanceof ExecutePlanOperation execute) {
            if (!compiled.contains(execute.getFilePath())) {
                report(line, explainPlan(besideScript(execute.getFilePath())));
            }
        } else if (!parts.isEmpty()) {
            report(line, tables.explainInternal(parts));
        } else if (!new Declarations(tables).declare(operation)) {
            String why = "it would change something outside this process";
            findings.accept(Finding.of(file, line, Status.SKIPPED, why));
        }
    }

    /** An insertion in place of CREATE TABLE AS, or its query alone if the table cannot be had. */
    private Operation plannable(Operation part) {
        CreateTableOperation create = Declarations.createdBy(part).orElse(null);
        if (create == null) {
            return part;
        }
        TableEnvironmentInternal tables = script.tables();
        ModifyOperation modify = (ModifyOperation) part;
        Operation replacing =
                TableCreations.of(
                        create.getTableIdentifier(), TableCreations.tableOf(create), true, false);
        return new Declarations(tables).declare(replacing)
                ? new SinkModifyOperation(
                        tables.getCatalogManager().getTableOrError(create.getTableIdentifier()),
                        modify.getChild())
                : modify.getChild();
    }

    /** A relative path starts at the script's folder. */
    private Path besideScript(String plan) {
        return file.resolveSibling(plan.replaceFirst("^file:(//)?", ""));
    }

    private String explainPlan(Path plan) {
        return script.tables().loadPlan(PlanReference.fromFile(plan)).explain();
    }

    private void report(int line, String explanation) {
        findings.accept(Finding.explained(file, line, explanation, script.whyInactive()));
    }
}
