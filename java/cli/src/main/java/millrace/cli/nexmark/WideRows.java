package millrace.cli.nexmark;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;

/**
 * Rows of 200 columns: an id that comes about twice, a time, and attributes, a tenth of them NULL.
 */
public final class WideRows implements Generator {
    private record Attribute(String type, Function<Dice, Object> draw) {}

    private static final int COLUMNS = 200;
    private static final int FIRST_ATTRIBUTE = 2;
    private static final int RECENT_IDS = 1000;
    private static final List<Attribute> ATTRIBUTES =
            List.of(
                    new Attribute("INT", dice -> dice.below(100_000)),
                    new Attribute("STRING", Vocabulary.INSTANCE.cities::anyText),
                    new Attribute("BIGINT", dice -> (long) dice.below(Integer.MAX_VALUE)),
                    new Attribute("DOUBLE", dice -> dice.below(1_000_000) / 1000.0),
                    new Attribute("BOOLEAN", dice -> dice.below(2) == 0),
                    new Attribute(
                            "STRING",
                            dice -> Vocabulary.INSTANCE.words.anySlice(dice, dice.between(5, 30))),
                    new Attribute(
                            "DECIMAL(12, 2)",
                            dice -> DecimalData.fromUnscaledLong(dice.below(10_000_000), 12, 2)),
                    new Attribute("DATE", dice -> dice.between(18_000, 21_000)),
                    new Attribute("TIMESTAMP(3)", dice -> time(-dice.below(Integer.MAX_VALUE))));

    private final Dice dice = new Dice();

    /** As in a CREATE TABLE. */
    public static String attributes() {
        return IntStream.range(FIRST_ATTRIBUTE, COLUMNS)
                .mapToObj(column -> "c" + column + " " + attribute(column).type())
                .collect(Collectors.joining(", "));
    }

    @Override
    public RowData event(long number) {
        dice.seed(number);
        GenericRowData row = new GenericRowData(COLUMNS);
        row.setField(0, number / 2 + dice.below(RECENT_IDS));
        row.setField(1, time(number));
        for (int column = FIRST_ATTRIBUTE; column < COLUMNS; column++) {
            row.setField(column, dice.below(10) == 0 ? null : attribute(column).draw().apply(dice));
        }
        return row;
    }

    private static Attribute attribute(int column) {
        return ATTRIBUTES.get(column % ATTRIBUTES.size());
    }

    private static TimestampData time(long millis) {
        return TimestampData.fromEpochMillis(EventGenerator.START + millis);
    }
}
