package millrace.columnar;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;

/**
 * A condition that a connector has pushed down. Its logic has two values: a comparison with NULL is
 * false, and {@link #not} of that is true. Floats are ordered as by Java's compare, and texts and
 * binary strings by their unsigned bytes.
 */
public final class Filter implements Serializable {
    private static final long serialVersionUID = 1L;

    /** What is asked of a field. All take one value, but IN any number and the last two none. */
    public enum Test {
        EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL,
        STARTS_WITH,
        IN,
        IS_NULL,
        IS_NAN
    }

    final String operator;
    final List<Filter> operands;
    final int[] field;

    /** With bytes, Instants and BigDecimals in place of Flink's classes, which cannot travel. */
    final List<Object> values;

    private Filter(String operator, List<Filter> operands, int[] field, List<Object> values) {
        this.operator = operator;
        this.operands = List.copyOf(operands);
        this.field = field.clone();
        this.values = values.stream().map(Filter::serializable).collect(Collectors.toList());
    }

    private static Object serializable(Object value) {
        if (value instanceof StringData) {
            return ((StringData) value).toBytes();
        } else if (value instanceof TimestampData) {
            return ((TimestampData) value).toInstant();
        }
        return value instanceof DecimalData ? ((DecimalData) value).toBigDecimal() : value;
    }

    /**
     * @param field positions in the source's row, and in the rows within it; of a primitive type
     * @param values in Flink's internal classes for that type; no NULL
     */
    public static Filter test(Test test, int[] field, List<Object> values) {
        return new Filter(test.name(), List.of(), field, values);
    }

    /** True if there are none. */
    public static Filter and(List<Filter> operands) {
        return new Filter("AND", operands, new int[0], List.of());
    }

    /** False if there are none. */
    public static Filter or(List<Filter> operands) {
        return new Filter("OR", operands, new int[0], List.of());
    }

    public static Filter not(Filter operand) {
        return new Filter("NOT", List.of(operand), new int[0], List.of());
    }
}
