package millrace.lab.data;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.types.variant.Variant;

/** Writes values as constant SQL. */
public final class Literals {
    private Literals() {}

    /** With exactly that type. */
    public static String typed(Object value, LogicalType type) {
        return value == null || type.isAnyOf(LogicalTypeRoot.BOOLEAN, LogicalTypeRoot.DATE)
                ? natural(value, type)
                : cast(plain(value, type), type);
    }

    /** As people write it, so that its length or precision is the value's own. */
    public static String natural(Object value, LogicalType type) {
        if (value == null) {
            return cast("NULL", type);
        }
        String plain = plain(value, type);
        return switch (type.getTypeRoot()) {
            case TINYINT, SMALLINT, BIGINT, FLOAT, TIMESTAMP_WITH_LOCAL_TIME_ZONE, ROW ->
                    cast(plain, type);
            case DOUBLE -> plain.startsWith("'") ? cast(plain, type) : plain;
            case DECIMAL -> plain.contains(".") ? plain : cast(plain, type);
            default -> plain;
        };
    }

    /** As SQL's literals and Flink's JSON format write it. */
    public static String timeText(Object value, LogicalType type) {
        if (value instanceof TimestampData time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME
                    .format(time.toLocalDateTime())
                    .replace('T', ' ');
        }
        int number = (Integer) value;
        return type.is(LogicalTypeRoot.DATE)
                ? LocalDate.ofEpochDay(number).toString()
                : DateTimeFormatter.ISO_LOCAL_TIME.format(
                        LocalTime.ofNanoOfDay(number * 1_000_000L));
    }

    private static String cast(String sql, LogicalType type) {
        return sql.startsWith("INTERVAL")
                ? sql
                : "CAST("
                        + sql
                        + " AS "
                        + Types.sql(type.copy(true))
                                .replace("DAY(2)", "DAY")
                                .replace("YEAR(2)", "YEAR")
                        + ")";
    }

    private static String plain(Object value, LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR -> text(value.toString());
            case BINARY, VARBINARY -> "x'" + HexFormat.of().formatHex((byte[]) value) + "'";
            case FLOAT, DOUBLE -> real(value.toString());
            case DECIMAL -> signed(((DecimalData) value).toBigDecimal().toPlainString());
            case DATE -> "DATE '" + fromYearOne(timeText(value, type)) + "'";
            case TIME_WITHOUT_TIME_ZONE -> "TIME '" + timeText(value, type) + "'";
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    "TIMESTAMP '" + fromYearOne(timeText(value, type)) + "'";
            case INTERVAL_DAY_TIME -> dayInterval((Long) value);
            case INTERVAL_YEAR_MONTH -> monthInterval((Integer) value);
            case VARIANT -> "PARSE_JSON(" + text(((Variant) value).toJson()) + ")";
            case ARRAY -> nested("ARRAY[%s]", value, type);
            case MAP -> nested("MAP[%s]", value, type);
            case ROW -> nested("ROW(%s)", value, type);
            case MULTISET, STRUCTURED_TYPE -> cast("NULL", type);
            default -> signed(value.toString().toUpperCase(Locale.ROOT));
        };
    }

    private static String fromYearOne(String date) {
        return date.startsWith("0000") ? "0004" + date.substring(4) : date;
    }

    private static String signed(String number) {
        return number.startsWith("-") ? "(" + number + ")" : number;
    }

    private static String real(String number) {
        if (number.matches("NaN|-?Infinity|-0\\.0")) {
            return text(number);
        }
        return signed(number.contains("E") ? number : number + "E0");
    }

    private static String text(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        if (text.chars().noneMatch(Character::isISOControl)) {
            return quoted;
        }
        return quoted.replace("\\", "\\\\")
                .codePoints()
                .mapToObj(
                        c ->
                                Character.isISOControl(c)
                                        ? "\\%04X".formatted(c)
                                        : Character.toString(c))
                .collect(Collectors.joining("", "U&", ""));
    }

    private static String dayInterval(long millis) {
        long[] units = {Times.DAY, 3_600_000, 60_000, 1000};
        String[] names = {"DAY", "HOUR", "MINUTE", "SECOND"};
        for (int i = 0; i < units.length; i++) {
            if (millis % units[i] == 0 && Math.abs(millis / units[i]) < 100) {
                return "INTERVAL '" + millis / units[i] + "' " + names[i];
            }
        }
        long size = Math.abs(millis);
        return String.format(
                Locale.ROOT,
                "INTERVAL '%s%d %d:%d:%s' DAY(3) TO SECOND(3)",
                millis < 0 ? "-" : "",
                size / Times.DAY,
                size / 3_600_000 % 24,
                size / 60_000 % 60,
                BigDecimal.valueOf(size % 60_000, 3));
    }

    private static String monthInterval(int months) {
        int size = Math.abs(months);
        if (size < 100) {
            return "INTERVAL '" + months + "' MONTH";
        }
        return "INTERVAL '"
                + (months < 0 ? "-" : "")
                + size / 12
                + "-"
                + size % 12
                + "' YEAR TO MONTH";
    }

    /** SQL has no literal for an empty collection. */
    private static String nested(String form, Object value, LogicalType type) {
        List<String> parts = new ArrayList<>();
        for (Object part : Parts.of(value, type)) {
            parts.add(typed(part, Parts.typeAt(type, parts.size())));
        }
        return parts.isEmpty() ? cast("NULL", type) : form.formatted(String.join(", ", parts));
    }
}
