package millrace.lab.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getLength;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.types.variant.BinaryVariantInternalBuilder;

/**
 * Random values in Flink's internal classes. Some echo an earlier one of their row, or a literal of
 * the query, since independent values are hardly ever equal or part of each other.
 */
public final class Values {
    /** A value, and the type that it was made for. */
    public record Typed(Object value, LogicalType type) {}

    private static final List<String> VARIANTS =
            List.of(
                    "{\"id\":7,\"tags\":[\"a\",\"b\"]}",
                    "1",
                    "\"text\"",
                    "true",
                    "null",
                    "[]",
                    "{}",
                    "-1.50",
                    "1e300",
                    "12345678901",
                    "[1,[2.5,null],{\"\u00e9\":false}]");

    private final Dice dice;
    private final ZoneId zone;
    private final Mood mood;
    private final boolean ordinary;
    private final boolean ascii;
    private final List<Typed> earlier = new ArrayList<>();

    public Values(Dice dice, ZoneId zone, Mood mood) {
        this.dice = dice;
        this.zone = zone;
        this.mood = mood;
        ordinary = mood == Mood.ORDINARY;
        ascii = ordinary || dice.oneIn(mood == Mood.BOUNDARIES ? 2 : 8);
    }

    /**
     * @param extraDigits whether a timestamp may have more digits than its type, as a decoder's has
     */
    public Object[] row(List<Column> columns, List<Typed> literals, boolean extraDigits) {
        earlier.clear();
        earlier.addAll(literals);
        Object[] row = new Object[columns.size()];
        for (int i = 0; i < row.length; i++) {
            Column column = columns.get(i);
            row[i] = next(column.type(), column.pool());
            if (ordinary || row[i] == null) {
                continue;
            }
            if (row[i] instanceof StringData text && column.binary() && !ascii && dice.oneIn(25)) {
                row[i] = StringData.fromBytes(Texts.corrupt(text.toString(), dice));
            } else if (row[i] instanceof TimestampData time
                    && extraDigits
                    && !column.binary()
                    && dice.oneIn(12)) {
                row[i] =
                        TimestampData.fromEpochMillis(
                                time.getMillisecond(), dice.nextInt(1_000_000));
            }
        }
        return row;
    }

    /** A pool's first values are its ordinary ones. */
    public Object next(LogicalType type, List<Object> pool) {
        if (mood == Mood.BOUNDARIES_AND_NULLS && type.isNullable() && dice.oneIn(7)) {
            return null;
        }
        Object value = null;
        if (!pool.isEmpty()) {
            value = dice.pick(ordinary ? pool.subList(0, Math.min(3, pool.size())) : pool);
            if (value instanceof StringData text && !ordinary && dice.oneIn(6)) {
                value = StringData.fromString(Texts.mutate(text.toString(), dice, ascii));
            }
        } else if (!ordinary && !earlier.isEmpty() && dice.oneIn(3)) {
            value = echo(dice.pick(earlier), type);
        }
        if (value == null) {
            value = fresh(type);
        }
        earlier.add(new Typed(value, type));
        return value;
    }

    private Object echo(Typed other, LogicalType type) {
        if (type.is(LogicalTypeFamily.NUMERIC)) {
            BigDecimal number = Numbers.exactly(other.value);
            return number == null ? null : Numbers.of(number, type);
        }
        if (!Types.areAlike(type, other.type)) {
            return null;
        }
        if (other.value instanceof StringData text) {
            String same = text.toString();
            return text(dice.nextBoolean() ? same : Texts.mutate(same, dice, ascii), type);
        }
        if (other.value instanceof TimestampData time) {
            return Times.truncate(time, getPrecision(type));
        }
        return type.getChildren().equals(other.type.getChildren()) ? other.value : null;
    }

    private Object fresh(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> dice.nextBoolean();
            case TINYINT, SMALLINT, INTEGER, BIGINT, FLOAT, DOUBLE, DECIMAL ->
                    ordinary ? Numbers.ordinary(type, dice) : Numbers.boundary(type, dice);
            case CHAR, VARCHAR -> text(freshText(), type);
            case BINARY, VARBINARY -> bytes(type);
            case DATE -> Times.date(dice, ordinary);
            case TIME_WITHOUT_TIME_ZONE -> {
                int time = Times.time(dice, ordinary);
                yield getPrecision(type) >= 3 || dice.oneIn(8) ? time : time / 1000 * 1000;
            }
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    Times.truncate(Times.timestamp(dice, ordinary, zone), getPrecision(type));
            case INTERVAL_DAY_TIME -> Times.dayInterval(dice, ordinary);
            case INTERVAL_YEAR_MONTH -> Times.monthInterval(dice, ordinary);
            case ARRAY, MAP, MULTISET, ROW, STRUCTURED_TYPE -> Parts.assemble(parts(type), type);
            case VARIANT -> variant();
            default -> throw new IllegalArgumentException("There are no values of type " + type);
        };
    }

    private String freshText() {
        return ordinary ? Texts.ordinary(dice) : Texts.boundary(dice, ascii);
    }

    /** No source enforces a declared length, so a few values break it. */
    private StringData text(String text, LogicalType type) {
        int length = text.codePointCount(0, text.length());
        int limit = getLength(type);
        if (ordinary || !dice.oneIn(8)) {
            if (length > limit) {
                text = text.substring(0, text.offsetByCodePoints(0, limit));
            } else if (type.is(LogicalTypeRoot.CHAR)) {
                text += " ".repeat(limit - length);
            }
        }
        return StringData.fromString(text);
    }

    private byte[] bytes(LogicalType type) {
        byte[] bytes = freshText().getBytes(UTF_8);
        if (!ordinary && dice.oneIn(3)) {
            dice.nextBytes(bytes);
        }
        boolean resized = bytes.length > getLength(type) || type.is(LogicalTypeRoot.BINARY);
        return resized && (ordinary || !dice.oneIn(8))
                ? Arrays.copyOf(bytes, getLength(type))
                : bytes;
    }

    private List<Object> parts(LogicalType type) {
        List<Object> parts = new ArrayList<>();
        if (!Types.isCollection(type)) {
            type.getChildren().forEach(field -> parts.add(next(field, List.of())));
            return parts;
        }
        LogicalType element = type.getChildren().get(0);
        boolean large = !Parts.isNested(element) && dice.oneIn(30);
        int size = ordinary ? dice.between(3, 8) : large ? dice.between(30, 70) : dice.nextInt(5);
        Set<String> keys = new HashSet<>();
        for (int i = 0; i < size; i++) {
            Object value = next(element, List.of());
            if (type.is(LogicalTypeRoot.ARRAY)) {
                parts.add(value);
            } else if (keys.add(Describe.value(value, element))) {
                parts.add(value);
                parts.add(
                        type.is(LogicalTypeRoot.MAP)
                                ? next(Types.valueType(type), List.of())
                                : (Object) dice.between(1, 3));
            }
        }
        return parts;
    }

    private Object variant() {
        try {
            return BinaryVariantInternalBuilder.parseJson(dice.pick(VARIANTS), false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
