package millrace.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import millrace.runtime.TypeJson;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** A {@link FileRequest} as columnar/reading/file_reader.cc reads it. */
final class RequestJson {
    /** Of a filter. C++ takes JSON of 900 levels, and each of ours costs two. */
    private static final int MAX_DEPTH = 400;

    private RequestJson() {}

    static byte[] of(FileRequest request, RowType type) throws NativeReading.Refusal {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        addMatches(request.fields, json);
        json.put("start", request.start).put("length", request.length).put("skip", request.skip);
        json.put("hint", request.filter == null);
        if (request.filter != null) {
            json.set("filter", filter(request.filter, type, 0));
        } else if (request.hint != null) {
            try {
                json.set("filter", filter(request.hint, type, 0));
            } catch (NativeReading.Refusal ignored) {
                // The rows are right without it.
            }
        }
        return json.toString().getBytes(UTF_8);
    }

    /** The demand for the constants among these fields. */
    static String constants(List<FieldMatch> fields) {
        String parts =
                fields.stream()
                        .map(field -> field.constant ? "true" : constants(field.children))
                        .collect(Collectors.joining(",", "[", "]"));
        return parts.contains("true") ? parts : "false";
    }

    private static void addMatches(List<FieldMatch> fields, ObjectNode parent) {
        ArrayNode children = parent.putArray("children");
        for (FieldMatch field : fields) {
            ObjectNode json = children.addObject().put("id", field.id).put("name", field.name);
            if (field.constant) {
                json.put("constant", true);
            }
            addMatches(field.children, json);
        }
    }

    private static ObjectNode filter(Filter filter, RowType rowType, int depth)
            throws NativeReading.Refusal {
        require(depth <= MAX_DEPTH, "is nested too deeply");
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("operator", filter.operator);
        ArrayNode operands = json.putArray("operands");
        for (Filter operand : filter.operands) {
            operands.add(filter(operand, rowType, depth + 1));
        }
        ArrayNode path = json.putArray("field");
        LogicalType type = rowType;
        for (int position : filter.field) {
            require(LogicalTypeChecks.isCompositeType(type), "looks into a collection");
            path.add(position);
            type = TypeJson.withoutDistinct(type.getChildren().get(position));
        }
        boolean isString =
                type.isAnyOf(LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING);
        if (filter.field.length > 0 && !filter.operator.equals("IS_NULL")) {
            require(type.getChildren().isEmpty(), "compares values that have parts");
            require(isString || !filter.operator.equals("STARTS_WITH"), "takes a number for text");
        }
        ArrayNode values = json.putArray("values");
        for (Object value : filter.values) {
            if (isString) {
                ArrayNode bytes = values.addArray();
                for (byte b : (byte[]) value) {
                    bytes.add(b);
                }
            } else {
                BigInteger key = key(value, type);
                require(key.bitLength() < 128, "has a number that is too large");
                values.addObject()
                        .put("high", key.shiftRight(64).longValue())
                        .put("low", key.longValue());
            }
        }
        return json;
    }

    /** An integer that is ordered as the value is. columnar/reading/filter.cc has the same. */
    private static BigInteger key(Object value, LogicalType type) throws NativeReading.Refusal {
        if (value instanceof Boolean) {
            return (Boolean) value ? BigInteger.ONE : BigInteger.ZERO;
        } else if (value instanceof Instant) {
            Instant time = (Instant) value;
            return BigInteger.valueOf(time.getEpochSecond())
                    .multiply(BigInteger.valueOf(1_000_000_000))
                    .add(BigInteger.valueOf(time.getNano()));
        } else if (value instanceof BigDecimal) {
            try {
                int scale = LogicalTypeChecks.getScale(type);
                return ((BigDecimal) value).setScale(scale).unscaledValue();
            } catch (ArithmeticException e) {
                throw new NativeReading.Refusal("its filter has a decimal of a finer scale");
            }
        } else if (type.isAnyOf(LogicalTypeRoot.FLOAT, LogicalTypeRoot.DOUBLE)) {
            long bits = Double.doubleToLongBits(((Number) value).doubleValue());
            return BigInteger.valueOf(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
        }
        return BigInteger.valueOf(((Number) value).longValue());
    }

    private static void require(boolean condition, String fault) throws NativeReading.Refusal {
        if (!condition) {
            throw new NativeReading.Refusal("its filter " + fault);
        }
    }
}
