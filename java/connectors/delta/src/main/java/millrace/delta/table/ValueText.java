package millrace.delta.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getScale;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Optional;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.util.StringUtils;

/**
 * The log's texts of partition values and statistics, to and from Flink's internal values. Kernel's
 * parser goes through java.sql, and so depends on the JVM's zone and on the Julian calendar.
 */
public final class ValueText {
    private static final DateTimeFormatter TIMESTAMP =
            new DateTimeFormatterBuilder()
                    .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
                    .optionalStart()
                    .appendOffset("+HH:mm", "Z")
                    .optionalEnd()
                    .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
                    .toFormatter();
    private static final DateTimeFormatter WITHOUT_ZONE =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS");
    private static final DateTimeFormatter IN_UTC =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'");

    private ValueText() {}

    /** A timestamp without a zone is in UTC, and is cut to the type's precision. */
    public static Object parse(String text, LogicalType type) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
                    throw new IllegalArgumentException(text);
                }
                return Boolean.valueOf(text);
            case TINYINT:
                return Byte.valueOf(text);
            case SMALLINT:
                return Short.valueOf(text);
            case INTEGER:
                return Integer.valueOf(text);
            case BIGINT:
                return Long.valueOf(text);
            case FLOAT:
                return Float.valueOf(withJavasInfinity(text));
            case DOUBLE:
                return Double.valueOf(withJavasInfinity(text));
            case DECIMAL:
                return decimal(new BigDecimal(text), getPrecision(type), getScale(type));
            case CHAR:
            case VARCHAR:
                return StringData.fromString(text);
            case BINARY:
            case VARBINARY:
                return text.getBytes(UTF_8);
            case DATE:
                return Math.toIntExact(LocalDate.parse(text).toEpochDay());
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                Instant time = OffsetDateTime.parse(text.replace(' ', 'T'), TIMESTAMP).toInstant();
                return Micros.toTimestamp(
                        Micros.of(TimestampData.fromInstant(time)), getPrecision(type));
            default:
                throw new IllegalArgumentException(type.toString());
        }
    }

    /** Empty unless the text is of that type. */
    public static Optional<Object> tryParse(String text, LogicalType type) {
        try {
            return Optional.of(parse(text, type));
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            return Optional.empty();
        }
    }

    /** Of a partition value that is not NULL. */
    public static String format(Object value, LogicalType type) {
        switch (type.getTypeRoot()) {
            case DECIMAL:
                return ((DecimalData) value).toBigDecimal().toPlainString();
            case CHAR:
            case VARCHAR:
                return text(((StringData) value).toBytes());
            case BINARY:
            case VARBINARY:
                return text((byte[]) value);
            case DATE:
                return LocalDate.ofEpochDay((Integer) value).toString();
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return WITHOUT_ZONE.format(((TimestampData) value).toLocalDateTime());
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return IN_UTC.format(((TimestampData) value).toLocalDateTime());
            default:
                return value.toString();
        }
    }

    /** Empty unless the bytes are UTF-8. */
    public static Optional<String> decode(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        boolean isExact = text.indexOf(0xFFFD) < 0 || Arrays.equals(text.getBytes(UTF_8), bytes);
        return isExact ? Optional.of(text) : Optional.empty();
    }

    private static String text(byte[] bytes) {
        return decode(bytes)
                .orElseThrow(
                        () ->
                                new DeltaException(
                                        "A partition value of a Delta table must be UTF-8,"
                                                + " but x'%s' is not.",
                                        StringUtils.byteToHexString(bytes)));
    }

    private static DecimalData decimal(BigDecimal value, int precision, int scale) {
        DecimalData decimal =
                DecimalData.fromBigDecimal(
                        value.setScale(scale, RoundingMode.UNNECESSARY), precision, scale);
        if (decimal == null) {
            throw new ArithmeticException(value + " has too many digits");
        }
        return decimal;
    }

    private static String withJavasInfinity(String text) {
        return text.endsWith("inf") ? text.replace("inf", "Infinity") : text;
    }
}
