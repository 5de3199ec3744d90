package millrace.planner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import millrace.runtime.TypeJson;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Nanoseconds per row, by name: what converting a field costs, and what native code saves. The
 * command {@code ./millrace bench --costs} measures them.
 */
public final class Costs {
    /** What is done to a row. Each has a cost of its own, and one for each kind of field. */
    public enum Step {
        /** Saved: Flink's operator takes the row, and copies the fields that it uses. */
        READ,
        /** Paid: the row goes into columns. */
        IN,
        /** Paid: the row comes out of columns. */
        OUT;

        public String ofRow() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String ofField(LogicalType type) {
            return ofRow() + " " + kindOf(type);
        }
    }

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Map<String, Double> nanos;

    public Costs(Map<String, Double> nanos) {
        this.nanos = nanos;
    }

    static Costs measured() {
        // This package's own class loader does not see the jar's resources.
        try (InputStream table =
                TypeJson.class.getResourceAsStream("/millrace/planner/costs.tsv")) {
            return new Costs(
                    new String(table.readAllBytes(), UTF_8)
                            .lines()
                            .map(line -> line.split("\t"))
                            .collect(Collectors.toMap(c -> c[0], c -> Double.valueOf(c[1]))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Such as {@code CAST(text) timestamp}: the function, its first two operands and its result.
     */
    static String nameOf(RexCall call) {
        String function = call.getOperator().getName().toUpperCase(Locale.ROOT);
        return (function.equals("LIKE") && !hasPlainPattern(call) ? "LIKE BY REGEX" : function)
                + call.getOperands().stream()
                        .limit(2)
                        .map(Costs::kindOf)
                        .collect(Collectors.joining(", ", "(", ") "))
                + kindOf(call);
    }

    /** For other patterns, Flink runs a regular expression. */
    private static boolean hasPlainPattern(RexCall like) {
        RexNode pattern = like.getOperands().get(1);
        return pattern instanceof RexLiteral
                && !String.valueOf(((RexLiteral) pattern).getValue2()).contains("_");
    }

    private static String kindOf(RexNode value) {
        return kindOf(FlinkTypeFactory.toLogicalType(value.getType()));
    }

    private static String kindOf(LogicalType type) {
        switch (TypeJson.withoutDistinct(type).getTypeRoot()) {
            case FLOAT:
            case DOUBLE:
                return "float";
            case DECIMAL:
                return "decimal";
            case DATE:
            case TIME_WITHOUT_TIME_ZONE:
                return "date";
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return "timestamp";
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return "instant";
            case CHAR:
            case VARCHAR:
            case BINARY:
            case VARBINARY:
                return "text";
            case ARRAY:
            case MAP:
            case MULTISET:
            case RAW:
            case VARIANT:
                return "collection";
            case ROW:
            case STRUCTURED_TYPE:
                return "row";
            default:
                return "number";
        }
    }

    /** Of the step for a row, and for those of its fields that are in {@code demand}. */
    public double of(Step step, RowType row, String demand) {
        try {
            return of(step.ofRow()) + ofFields(step, row, JSON.readTree(demand));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** With types that were not measured, a function saves the least that it does with others. */
    public double ofCall(String name) {
        if (nanos.containsKey(name)) {
            return nanos.get(name);
        }
        String function = name.substring(0, name.indexOf('(') + 1);
        return nanos.keySet().stream()
                .filter(other -> other.startsWith(function))
                .mapToDouble(nanos::get)
                .min()
                .orElse(0);
    }

    private double ofFields(Step step, LogicalType row, JsonNode demand) {
        double sum = 0;
        List<LogicalType> fields = row.getChildren();
        for (int i = 0; i < fields.size(); i++) {
            JsonNode wanted = demand.isArray() ? demand.path(i) : demand;
            if (!wanted.isArray() && !wanted.asBoolean()) {
                continue;
            }
            LogicalType field = TypeJson.withoutDistinct(fields.get(i));
            sum += of(step.ofField(field));
            if (kindOf(field).equals("row")) {
                // Flink copies a nested row whole, to read any part of it.
                sum += ofFields(step, field, step == Step.READ ? JSON.valueToTree(true) : wanted);
            }
        }
        return sum;
    }

    private double of(String name) {
        return nanos.getOrDefault(name, 0.0);
    }
}
