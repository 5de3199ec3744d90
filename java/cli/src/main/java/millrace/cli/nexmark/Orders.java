package millrace.cli.nexmark;

import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/**
 * The rows of orders.sql. As upserts, each changes a recent order, and one in twenty deletes it.
 * All changes of an order come from one reader.
 */
final class Orders implements Generator {
    private static final int ROWS_PER_ORDER = 8;
    private static final int OPEN_ORDERS = 5_000;
    private static final int CUSTOMERS = 100_000;
    private static final int PRODUCTS = 10_000;

    private final boolean areUpserts;
    private final Vocabulary texts = Vocabulary.INSTANCE;
    private final Dice dice = new Dice();

    Orders(boolean areUpserts) {
        this.areUpserts = areUpserts;
    }

    @Override
    public RowData event(long number) {
        dice.seed(number);
        RowData[] items = new RowData[dice.between(1, 5)];
        for (int i = 0; i < items.length; i++) {
            items[i] =
                    GenericRowData.of(
                            (long) dice.below(PRODUCTS),
                            dice.between(1, 9),
                            texts.words.anySlice(dice, dice.between(3, 19)));
        }
        RowKind change = dice.below(20) == 0 ? RowKind.DELETE : RowKind.UPDATE_AFTER;
        return GenericRowData.ofKind(
                areUpserts ? change : RowKind.INSERT,
                areUpserts ? recentOrder(number) : number,
                (long) dice.below(CUSTOMERS),
                texts.cities.anyText(dice),
                new GenericArrayData(items));
    }

    private long recentOrder(long number) {
        long ofReader = number / ROWS_PER_ORDER / EventGenerator.READERS + dice.below(OPEN_ORDERS);
        return ofReader * EventGenerator.READERS + EventGenerator.readerOf(number);
    }
}
