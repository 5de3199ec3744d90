package millrace.delta.table;

import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getScale;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/**
 * Pairs the fields that a job declares with a table's columns, by name. No value is ever converted.
 * NOT NULL is checked by the value, since a primary key implies it in Flink but not in Delta.
 */
public final class SchemaMatch {
    private final String path;
    private final boolean writes;

    private SchemaMatch(String path, boolean writes) {
        this.path = path;
        this.writes = writes;
    }

    /** A column with the declared type for each field. The table may have more. */
    public static List<Column> forReading(DeltaTable table, TableLayout layout, RowType declared) {
        return new SchemaMatch(table.path(), false).fields(table.columns(layout), declared, "");
    }

    /** Likewise, but the table may have more only if they can be left NULL. */
    public static List<Column> forWriting(DeltaTable table, TableLayout layout, RowType declared) {
        return new SchemaMatch(table.path(), true).fields(table.columns(layout), declared, "");
    }

    /** Throws unless each column is declared, nested ones too. */
    public static void requireAllDeclared(DeltaTable table, TableLayout layout, RowType declared) {
        new SchemaMatch(table.path(), true)
                .requireAll(table.columns(layout), forWriting(table, layout, declared), "");
    }

    private void requireAll(List<Column> columns, List<Column> matched, String prefix) {
        for (Column column : columns) {
            Column match =
                    Column.find(matched, column.name)
                            .orElseThrow(() -> undeclared(prefix + column.name));
            requireAll(column.children, match.children, prefix + column.name + ".");
        }
    }

    private List<Column> fields(List<Column> columns, RowType declared, String prefix) {
        List<Column> matched = new ArrayList<>();
        for (RowType.RowField field : declared.getFields()) {
            String name = prefix + field.getName();
            Column column =
                    Column.find(columns, field.getName()).orElseThrow(() -> unknown(name, columns));
            if (writes && Column.find(matched, column.name).isPresent()) {
                throw mismatch("the column %s is declared twice, in different case", name);
            }
            matched.add(match(column, field.getType(), name));
        }
        for (Column column : columns) {
            if (writes
                    && (column.required || column.isPartition())
                    && Column.find(matched, column.name).isEmpty()) {
                throw undeclared(prefix + column.name);
            }
        }
        return matched;
    }

    private Column match(Column column, LogicalType declared, String name) {
        if (!holds(declared, column.type)) {
            throw mismatch(
                    "the column %s is declared as %s, but the table has %s",
                    name, declared.copy(true), column.type.copy(true));
        }
        if (declared instanceof RowType) {
            return column.withType(
                    declared, fields(column.children, (RowType) declared, name + "."));
        }
        List<Column> children = new ArrayList<>();
        for (Column child : column.children) {
            LogicalType type = declared.getChildren().get(child.position);
            children.add(match(child, type, name + "." + child.name));
        }
        return column.withType(declared, children);
    }

    private boolean holds(LogicalType declared, LogicalType actual) {
        switch (actual.getTypeRoot()) {
            case VARCHAR:
                return declared.is(LogicalTypeFamily.CHARACTER_STRING);
            case VARBINARY:
                return declared.is(LogicalTypeFamily.BINARY_STRING);
            case DECIMAL:
                return declared.is(LogicalTypeRoot.DECIMAL)
                        && getPrecision(declared) == getPrecision(actual)
                        && getScale(declared) == getScale(actual);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return declared.is(actual.getTypeRoot())
                        && (!writes || getPrecision(declared) <= Micros.PRECISION);
            case UNRESOLVED:
                return false;
            default:
                return declared.is(actual.getTypeRoot());
        }
    }

    private DeltaException unknown(String name, List<Column> columns) {
        return mismatch(
                "the table has no column %s, only %s",
                name, Column.rowType(columns).getFieldNames());
    }

    private DeltaException undeclared(String name) {
        return mismatch("the table's column %s is not declared", name);
    }

    private DeltaException mismatch(String format, Object... arguments) {
        return new DeltaException(
                "The schema does not match that of the Delta table at %s: %s.",
                path, String.format(format, arguments));
    }
}
