package millrace.tests.lake;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.tests.connectors.Recording;
import millrace.tests.formats.InternalText;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Text;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * Rows as lines that are equal only if the values are, bit for bit, and that {@link Python} writes
 * alike. What a file format cannot tell apart looks the same: integers of any width, a FLOAT and
 * its DOUBLE, a MULTISET and its MAP, an instant and its time in UTC. A map's entries are sorted.
 */
public final class Lines {
    private static final int LONGEST_VALUE = 200;

    private Lines() {}

    public static List<String> of(Recording recording) {
        return recording.changes().stream().map(change -> of(change.row().get())).toList();
    }

    /** For example {@code (1, <a>)}. Any kind but an insert stands before it. */
    public static String of(Row row) {
        return (row.getKind() == RowKind.INSERT ? "" : row.getKind().shortString()) + value(row);
    }

    /** Compares multisets. Fails if nothing is expected, which would prove nothing. */
    public static void assertSame(List<String> expected, List<String> actual) {
        Comparison.BAG.assertSame(expected, actual);
    }

    private static String value(Object value) {
        if (value instanceof Row row) {
            return join(IntStream.range(0, row.getArity()).mapToObj(row::getField), "(", ")");
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> value(entry.getKey()) + "=" + value(entry.getValue()))
                    .sorted()
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (value instanceof byte[] bytes) {
            return shortened("x" + HexFormat.of().formatHex(bytes));
        } else if (value != null && value.getClass().isArray()) {
            IntStream positions = IntStream.range(0, Array.getLength(value));
            return join(positions.mapToObj(i -> Array.get(value, i)), "[", "]");
        } else if (value instanceof String text) {
            return shortened(InternalText.bytes(text.getBytes(StandardCharsets.UTF_8)));
        } else if (value instanceof Float || value instanceof Double) {
            long bits = Double.doubleToRawLongBits(((Number) value).doubleValue());
            return "real " + HexFormat.of().toHexDigits(bits);
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof LocalDate date) {
            return "day " + date.toEpochDay();
        } else if (value instanceof LocalTime time) {
            return "time " + time.toNanoOfDay();
        } else if (value instanceof LocalDateTime time) {
            return value(time.toInstant(ZoneOffset.UTC));
        } else if (value instanceof Instant instant) {
            return "second " + instant.getEpochSecond() + "+" + instant.getNano();
        }
        return value == null ? "NULL" : value.toString();
    }

    private static String join(Stream<Object> values, String open, String close) {
        return values.map(Lines::value).collect(Collectors.joining(", ", open, close));
    }

    private static String shortened(String text) {
        return text.length() <= LONGEST_VALUE ? text : Text.digest(text);
    }
}
