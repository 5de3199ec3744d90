package millrace.tests.connectors;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.variant.Variant;
import org.apache.flink.types.variant.VariantBuilder;

/**
 * Numbered values of every Flink type, in Flink's internal form. Number 0 is NULL where the type
 * allows it. The next few are the type's extremes, and those from {@link #PLAIN} on are ordinary.
 */
public final class Samples {
    public static final int PLAIN = 10;

    /** A binary row keeps up to 7 bytes inline, and a network buffer holds 32 KiB. */
    private static final List<String> TEXTS =
            List.of("", "1234567", "12345678", "\0", "a😀\uFFFD ", "長".repeat(25_000), " ");

    private static final List<LocalDateTime> TIMES =
            List.of(
                    LocalDateTime.of(0, 1, 1, 0, 0),
                    LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_999),
                    LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_999),
                    LocalDateTime.of(1970, 1, 1, 0, 0),
                    LocalDateTime.of(1582, 10, 10, 1, 2, 3, 1),
                    LocalDateTime.of(2262, 4, 12, 0, 0, 0, 123_456_789));

    private Samples() {}

    public static Object of(LogicalType type, int n) {
        if (n == 0 && type.isNullable()) {
            return null;
        }
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> n % 2 == 0;
            case TINYINT -> (byte) integer(n, Byte.MAX_VALUE);
            case SMALLINT -> (short) integer(n, Short.MAX_VALUE);
            case INTEGER -> (int) integer(n, Integer.MAX_VALUE);
            case BIGINT -> integer(n, Long.MAX_VALUE);
            case FLOAT -> (float) real(n, Float.MAX_VALUE, Float.MIN_VALUE);
            case DOUBLE -> real(n, Double.MAX_VALUE, Double.MIN_VALUE);
            case DECIMAL -> decimal(n, type);
            case CHAR, VARCHAR -> StringData.fromString(text(n));
            case BINARY, VARBINARY ->
                    n == 8 ? new byte[] {-1, -128, 0} : text(n).getBytes(StandardCharsets.UTF_8);
            case DATE -> (int) time(n).toLocalDate().toEpochDay();
            case TIME_WITHOUT_TIME_ZONE -> (int) (time(n).toLocalTime().toNanoOfDay() / 1_000_000);
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp(n, type);
            case ARRAY -> array(n, type.getChildren().get(0));
            case MAP -> map(n, type.getChildren().get(0), type.getChildren().get(1));
            case MULTISET -> map(n, type.getChildren().get(0), null);
            case ROW, STRUCTURED_TYPE -> row(n, type.getChildren());
            case RAW -> RawValueData.fromObject(time(n).toLocalDate());
            case VARIANT -> variant(n);
            default -> throw new IllegalArgumentException("no samples of " + type);
        };
    }

    private static <T> T pick(int n, List<T> extremes, T plain) {
        return n >= 1 && n <= extremes.size() ? extremes.get(n - 1) : plain;
    }

    private static long integer(int n, long max) {
        return pick(n, List.of(max, -max - 1, 0L, -1L), n - 2L * PLAIN);
    }

    private static double real(int n, double max, double tiniest) {
        double infinity = Double.POSITIVE_INFINITY;
        return pick(
                n, List.of(0.0, -0.0, Double.NaN, infinity, -infinity, max, tiniest), n * 0.1 - 2);
    }

    private static DecimalData decimal(int n, LogicalType type) {
        int precision = LogicalTypeChecks.getPrecision(type);
        int scale = LogicalTypeChecks.getScale(type);
        BigInteger max = BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
        BigInteger digits =
                pick(
                        n,
                        List.of(max, max.negate(), BigInteger.ZERO, BigInteger.valueOf(-1)),
                        BigInteger.valueOf(n * 37L - 500).remainder(max));
        return DecimalData.fromBigDecimal(new BigDecimal(digits, scale), precision, scale);
    }

    private static String text(int n) {
        return pick(n, TEXTS, (n % 3 == 0 ? "größer als acht " : "t") + n);
    }

    private static LocalDateTime time(int n) {
        return pick(
                n, TIMES, LocalDateTime.of(2024, 2, 1, 0, 0).plusNanos(n * 90_061_001_001_001L));
    }

    private static TimestampData timestamp(int n, LogicalType type) {
        int unit = BigInteger.TEN.pow(9 - LogicalTypeChecks.getPrecision(type)).intValue();
        LocalDateTime time = time(n);
        return TimestampData.fromLocalDateTime(time.withNano(time.getNano() / unit * unit));
    }

    /** Number 1 is empty, and number 2 outgrows the first word of an array's NULL bits. */
    private static GenericArrayData array(int n, LogicalType element) {
        int size = pick(n, List.of(0, element.getChildren().isEmpty() ? 70 : 4), 1 + n % 3);
        return new GenericArrayData(
                IntStream.range(0, size).mapToObj(i -> of(element, part(n, i))).toArray());
    }

    /** Without a value type, the values are a multiset's counts. */
    private static GenericMapData map(int n, LogicalType key, LogicalType value) {
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < (n == 1 ? 0 : 1 + n % 3); i++) {
            entries.put(
                    of(key, n + i + 1),
                    value == null ? of(new IntType(), 2 * PLAIN + 1 + i) : of(value, part(n, i)));
        }
        return new GenericMapData(entries);
    }

    /** Number 1 has only NULL fields. */
    private static GenericRowData row(int n, List<LogicalType> fields) {
        return GenericRowData.of(
                IntStream.range(0, fields.size())
                        .mapToObj(i -> of(fields.get(i), n == 1 ? 0 : part(n, i)))
                        .toArray());
    }

    /** The number of a nested value: NULL or extreme within an extreme one, else ordinary. */
    private static int part(int n, int position) {
        return n < PLAIN ? (n + position * 7) % 71 % (PLAIN + position) : n + position;
    }

    private static Variant variant(int n) {
        VariantBuilder builder = Variant.newBuilder();
        return switch (n % 5) {
            case 0 -> builder.of(n);
            case 1 -> builder.of(text(n));
            case 2 -> builder.ofNull();
            case 3 -> builder.array().add(builder.of(n * 0.5)).add(builder.of(true)).build();
            default -> builder.object().add("key " + n, variant(n - 1)).build();
        };
    }
}
