package millrace.delta.table;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import millrace.columnar.Filter;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * What the rows that matter have in common, to skip files and row groups by. It never decides about
 * a row, so it may be weaker than the filter that it comes from. It has no negation.
 */
public final class Condition implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final Condition ALWAYS = all(List.of());

    /** What a condition asks. */
    public enum Kind {
        ALL,
        ANY,
        EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL,
        IS_NULL,
        IS_NOT_NULL
    }

    private final Kind kind;
    private final List<Condition> operands;
    private final String column;

    /** As {@link ValueText} has it. */
    private final String value;

    private Condition(Kind kind, List<Condition> operands, String column, String value) {
        this.kind = kind;
        this.operands = List.copyOf(operands);
        this.column = column;
        this.value = value;
    }

    public static Condition all(List<Condition> operands) {
        List<Condition> telling = new ArrayList<>(operands);
        telling.removeIf(Condition::isAlways);
        return new Condition(Kind.ALL, telling, null, null);
    }

    public static Condition any(List<Condition> operands) {
        return operands.stream().anyMatch(Condition::isAlways)
                ? ALWAYS
                : new Condition(Kind.ANY, operands, null, null);
    }

    /** The value must be one of the column's type, and is null in a test for NULL. */
    public static Condition test(Kind kind, String column, String value) {
        return new Condition(kind, List.of(), column, value);
    }

    /** Floats are not: writers disagree on where NaN belongs. */
    public static boolean isOrdered(LogicalType type) {
        return type.isAnyOf(
                        LogicalTypeFamily.EXACT_NUMERIC,
                        LogicalTypeFamily.CHARACTER_STRING,
                        LogicalTypeFamily.TIMESTAMP)
                || type.isAnyOf(LogicalTypeRoot.DATE, LogicalTypeRoot.BOOLEAN);
    }

    public boolean isAlways() {
        return kind == Kind.ALL && operands.isEmpty();
    }

    /** False only if the partition values or the statistics prove that no row passes. */
    public boolean mayHold(DataFile file, List<Column> columns) {
        return isAlways() || mayHold(new FileBounds(file), columns);
    }

    private boolean mayHold(FileBounds file, List<Column> columns) {
        if (kind == Kind.ALL) {
            return operands.stream().allMatch(operand -> operand.mayHold(file, columns));
        }
        if (kind == Kind.ANY) {
            return operands.stream().anyMatch(operand -> operand.mayHold(file, columns));
        }
        return Column.find(columns, column).map(found -> mayHold(file, found)).orElse(true);
    }

    private boolean mayHold(FileBounds file, Column column) {
        if (kind == Kind.IS_NULL) {
            return file.mayHaveNull(column);
        }
        if (!file.mayHaveValue(column)) {
            return false;
        }
        if (kind == Kind.IS_NOT_NULL) {
            return true;
        }
        Object literal = ValueText.parse(value, column.type);
        switch (kind) {
            case LESS:
                return file.compareLeast(column, literal) < 0;
            case LESS_OR_EQUAL:
                return file.compareLeast(column, literal) <= 0;
            case GREATER:
                return file.compareGreatest(column, literal) > 0;
            case GREATER_OR_EQUAL:
                return file.compareGreatest(column, literal) >= 0;
            default:
                return file.compareLeast(column, literal) <= 0
                        && file.compareGreatest(column, literal) >= 0;
        }
    }

    /** The same for the row groups of a file, over rows of these columns. */
    public Filter toFilter(List<Column> columns) {
        List<Filter> parts = new ArrayList<>();
        operands.forEach(operand -> parts.add(operand.toFilter(columns)));
        if (kind == Kind.ANY) {
            return Filter.or(parts);
        }
        Column found = column == null ? null : Column.find(columns, column).orElse(null);
        if (found == null || found.isPartition() || !isReadExactly(found.type)) {
            return Filter.and(parts);
        }
        int[] field = {columns.indexOf(found)};
        if (kind == Kind.IS_NOT_NULL) {
            return Filter.not(Filter.test(Filter.Test.IS_NULL, field, List.of()));
        }
        return Filter.test(
                Filter.Test.valueOf(kind.name()),
                field,
                value == null ? List.of() : List.of(ValueText.parse(value, found.type)));
    }

    private static boolean isReadExactly(LogicalType type) {
        return isOrdered(type)
                && !(type.is(LogicalTypeFamily.TIMESTAMP)
                        && LogicalTypeChecks.getPrecision(type) < Micros.PRECISION);
    }
}
