package millrace.lab.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.variant.BinaryVariant;

/** Writes a value so that two differ in their text if they differ in a bit. */
public final class Describe {
    private static final HexFormat HEX = HexFormat.of();

    private Describe() {}

    public static String value(Object value, LogicalType type) {
        return value(value, type, false);
    }

    public static boolean isValid(StringData text) {
        return Arrays.equals(new String(text.toBytes(), UTF_8).getBytes(UTF_8), text.toBytes());
    }

    /** Flink's binary arrays have one NaN only, so there its payload is no part of a value. */
    private static String value(Object value, LogicalType type, boolean inCollection) {
        if (value == null) {
            return "NULL";
        } else if (value instanceof StringData text) {
            return isValid(text)
                    ? quote(new String(text.toBytes(), UTF_8))
                    : "text x'" + HEX.formatHex(text.toBytes()) + "'";
        } else if (value instanceof byte[] bytes) {
            return "x'" + HEX.formatHex(bytes) + "'";
        } else if (value instanceof Double real && real.isNaN() && !inCollection) {
            return "NaN:" + Long.toHexString(Double.doubleToRawLongBits(real));
        } else if (value instanceof Float real && real.isNaN() && !inCollection) {
            return "NaN:" + Integer.toHexString(Float.floatToRawIntBits(real));
        } else if (value instanceof DecimalData decimal) {
            return decimal.toBigDecimal().toString();
        } else if (value instanceof TimestampData time) {
            return time.getMillisecond() + "ms+" + time.getNanoOfMillisecond() + "ns";
        } else if (!FlinkLine.V1_20.isRunning() && value instanceof BinaryVariant variant) {
            return HEX.formatHex(variant.getMetadata()) + "/" + HEX.formatHex(variant.getValue());
        } else if (!Parts.isNested(type)) {
            return value.toString();
        }
        StringJoiner text = new StringJoiner(", ", "[", "]");
        List<Object> parts = Parts.of(value, type);
        boolean below = inCollection || Types.isCollection(type);
        for (int i = 0; i < parts.size(); i++) {
            text.add(value(parts.get(i), Parts.typeAt(type, i), below));
        }
        return text.toString();
    }

    /** As a JSON string of ASCII. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~') {
                quoted.append("\\u").append(HEX.toHexDigits(c));
            } else {
                quoted.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
