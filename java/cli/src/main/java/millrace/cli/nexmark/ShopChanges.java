package millrace.cli.nexmark;

import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;

/**
 * A shop's orders and customers, as Debezium's messages: before, after, source, op and ts_ms. All
 * changes of a row come from one reader.
 */
public final class ShopChanges {
    /** The log of customers is this much shorter than that of orders. */
    public static final int ORDER_CHANGES_PER_CUSTOMER_CHANGE = 20;

    private static final String[] STATUSES = {"placed", "paid", "shipped", "delivered"};
    private static final int ORDERS_BETWEEN_STEPS = 2000;
    private static final int CUSTOMERS_PER_MOVE = 4;
    private static final int ORDERS_PER_CUSTOMER = 7;

    private final Vocabulary texts = Vocabulary.INSTANCE;
    private final Dice dice = new Dice();

    /** Each order goes through the statuses. One in ten is deleted in place of the last. */
    public RowData orderChange(long number) {
        long place = EventGenerator.placeOf(number);
        int step = (int) (place % STATUSES.length);
        long nth = place / STATUSES.length - (long) step * ORDERS_BETWEEN_STEPS;
        if (nth < 0) {
            // The log begins with a snapshot of older orders, which never change.
            return message(number, "orders", "r", null, order(-1 - number, step));
        }
        long id = idOf(nth, number);
        if (step == 0) {
            return message(number, "orders", "c", null, order(id, step));
        }
        return step == STATUSES.length - 1 && nth % 10 == 0
                ? message(number, "orders", "d", order(id, step - 1), null)
                : message(number, "orders", "u", order(id, step - 1), order(id, step));
    }

    /** After every four new customers, one of the earlier ones moves. */
    public RowData customerChange(long number) {
        long place = EventGenerator.placeOf(number);
        long moves = place / (CUSTOMERS_PER_MOVE + 1);
        if (place % (CUSTOMERS_PER_MOVE + 1) < CUSTOMERS_PER_MOVE) {
            return message(
                    number, "customers", "c", null, customer(idOf(place - moves, number), 0));
        }
        long id = idOf(moves, number);
        return message(number, "customers", "u", customer(id, 0), customer(id, 1));
    }

    private static long idOf(long nthOfReader, long number) {
        return nthOfReader * EventGenerator.READERS + EventGenerator.readerOf(number);
    }

    private RowData order(long id, int step) {
        dice.seed(id);
        return GenericRowData.of(
                id,
                (long) dice.below((int) (Math.abs(id) / ORDERS_PER_CUSTOMER) + 1),
                StringData.fromString(STATUSES[step]),
                DecimalData.fromUnscaledLong(dice.between(100, 100_000), 12, 2),
                texts.words.anySlice(dice, dice.between(20, 40)),
                TimestampData.fromEpochMillis(EventGenerator.START + id + step * 60_000L));
    }

    private RowData customer(long id, int moves) {
        dice.seed(id);
        StringData name = texts.names.anyText(dice);
        StringData email = texts.emailAddresses.anyText(dice);
        dice.seed(2 * id + moves);
        return GenericRowData.of(
                id, name, email, texts.cities.anyText(dice), texts.states.anyText(dice));
    }

    private static RowData message(
            long number, String table, String op, RowData before, RowData after) {
        RowData source =
                GenericRowData.of(
                        StringData.fromString("shop"), StringData.fromString(table), number);
        return GenericRowData.of(
                before, after, source, StringData.fromString(op), EventGenerator.START + number);
    }
}
