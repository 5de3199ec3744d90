package millrace.cli.nexmark;

import java.time.Instant;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;

/**
 * Nexmark's events, as rows of the table {@code events}. An event depends on its number alone.
 *
 * <p>Readers take turns, a millisecond of events each. Which reader is ahead differs from run to
 * run, so rows that a query sees as tied must come from the same reader: those with equal times do
 * by the turns, and bids with equal prices because a turn's prices are all even or all odd.
 *
 * <p>Threading: one generator per thread.
 */
public final class EventGenerator implements Generator {
    /** The parallelism at which every query has one possible result. */
    public static final int READERS = 2;

    static final int EVENTS_PER_MILLISECOND = 100;
    static final int PERSON = 0;
    static final int AUCTION = 1;
    static final int BID = 2;

    /** Just before a full hour, so that even a short run spans windows, minutes and hours. */
    static final long START = Instant.parse("2026-01-01T07:59:59.500Z").toEpochMilli();

    private static final long SEED = 0x4e65786d61726bL;
    private static final int ROUND = 50;
    private static final int AUCTIONS_PER_ROUND = 3;
    private static final int FIRST_BID_OF_ROUND = 1 + AUCTIONS_PER_ROUND;
    private static final long FIRST_ID = 1000;
    private static final long FIRST_CATEGORY = 10;
    private static final int CATEGORIES = 5;
    private static final int HOT_SPACING = 100;
    private static final int OPEN_AUCTIONS = 100;
    private static final int ACTIVE_PEOPLE = 1000;
    private static final int ID_LEAD = 10;
    private static final int PERSON_BYTES = 200;
    private static final int AUCTION_BYTES = 500;
    private static final int BID_EXTRA_BYTES = 68;
    private static final double[][] POWERS = {powers(1), powers(2), powers(3)};

    private final Vocabulary texts = Vocabulary.INSTANCE;
    private final Dice dice = new Dice();

    /** The number of a reader's first event. */
    public static long first(int reader) {
        return (long) reader * EVENTS_PER_MILLISECOND;
    }

    /** The number of the event that the reader of event {@code number} takes next. */
    static long next(long number, int readers) {
        long next = number + 1;
        return next % EVENTS_PER_MILLISECOND == 0 ? next + first(readers - 1) : next;
    }

    public static long readerOf(long number) {
        return number / EVENTS_PER_MILLISECOND % READERS;
    }

    /** How many events its reader has taken before this one. */
    static long placeOf(long number) {
        return shareOf((int) readerOf(number), number);
    }

    /** How many of the first {@code events} events are this reader's. */
    public static long shareOf(int reader, long events) {
        long allTurns = first(READERS);
        long inLastTurn = Math.min(EVENTS_PER_MILLISECOND, events % allTurns - first(reader));
        return events / allTurns * EVENTS_PER_MILLISECOND + Math.max(0, inLastTurn);
    }

    public static long bidsAmong(long events) {
        long inLastRound = Math.max(0, events % ROUND - FIRST_BID_OF_ROUND);
        return events / ROUND * (ROUND - FIRST_BID_OF_ROUND) + inLastRound;
    }

    @Override
    public RowData event(long number) {
        dice.seed(SEED + number);
        long place = number % ROUND;
        if (place == 0) {
            return GenericRowData.of(PERSON, person(number), null, null);
        }
        if (place < FIRST_BID_OF_ROUND) {
            return GenericRowData.of(AUCTION, null, auction(number), null);
        }
        return GenericRowData.of(BID, null, null, bid(number));
    }

    /** The bid that has {@code n} bids before it, with {@code n} as a first column. */
    public GenericRowData numberedBid(long n) {
        int bidsPerRound = ROUND - FIRST_BID_OF_ROUND;
        long number = n / bidsPerRound * ROUND + FIRST_BID_OF_ROUND + n % bidsPerRound;
        dice.seed(SEED + number);
        GenericRowData bid = bid(number);
        GenericRowData numbered = new GenericRowData(1 + bid.getArity());
        numbered.setField(0, n);
        for (int field = 0; field < bid.getArity(); field++) {
            numbered.setField(1 + field, bid.getField(field));
        }
        return numbered;
    }

    private RowData person(long number) {
        BinaryStringData name = texts.names.anyText(dice);
        BinaryStringData email = texts.emailAddresses.anyText(dice);
        BinaryStringData card = texts.creditCards.anyText(dice);
        BinaryStringData city = texts.cities.anyText(dice);
        BinaryStringData state = texts.states.anyText(dice);
        int used = Long.BYTES + size(name, email, card, city, state);
        return GenericRowData.of(
                FIRST_ID + newestPerson(number),
                name,
                email,
                card,
                city,
                state,
                TimestampData.fromEpochMillis(time(number)),
                extra(PERSON_BYTES - used));
    }

    private RowData auction(long number) {
        BinaryStringData itemName = texts.words.anySlice(dice, dice.between(3, 19));
        BinaryStringData description = texts.words.anySlice(dice, dice.between(3, 99));
        long initialBid = Math.round(price());
        long turnover = time(number + OPEN_AUCTIONS * ROUND / AUCTIONS_PER_ROUND) - time(number);
        long seller = dice.below(4) > 0 ? hot(newestPerson(number)) : anyPerson(number);
        int used = 6 * Long.BYTES + size(itemName, description);
        return GenericRowData.of(
                FIRST_ID + newestAuction(number),
                itemName,
                description,
                initialBid,
                initialBid + Math.round(price()),
                TimestampData.fromEpochMillis(time(number)),
                TimestampData.fromEpochMillis(time(number) + 1 + dice.below(2 * (int) turnover)),
                FIRST_ID + seller,
                FIRST_CATEGORY + dice.below(CATEGORIES),
                extra(AUCTION_BYTES - used));
    }

    private GenericRowData bid(long number) {
        long auction = dice.below(2) > 0 ? hot(newestAuction(number)) : anyAuction(number);
        long bidder = dice.below(4) > 0 ? hot(newestPerson(number)) + 1 : anyPerson(number);
        long reader = readerOf(number);
        int hotChannels = Vocabulary.HOT_CHANNELS.size();
        int channel =
                dice.below(2) > 0
                        ? dice.below(hotChannels)
                        : hotChannels + dice.below(Vocabulary.OTHER_CHANNELS);
        return GenericRowData.of(
                FIRST_ID + auction,
                2 * FIRST_ID + bidder, // Twice, as in the public suite.
                Math.round((price() - reader) / READERS) * READERS + reader,
                texts.channels.get(channel),
                texts.urls.get(channel),
                TimestampData.fromEpochMillis(time(number)),
                extra(BID_EXTRA_BYTES));
    }

    private static long time(long number) {
        return START + number / EVENTS_PER_MILLISECOND;
    }

    private static long newestPerson(long number) {
        return number / ROUND;
    }

    private static long newestAuction(long number) {
        return number / ROUND * AUCTIONS_PER_ROUND
                + Math.min(number % ROUND, AUCTIONS_PER_ROUND)
                - 1;
    }

    private static long hot(long newest) {
        return newest / HOT_SPACING * HOT_SPACING;
    }

    private long anyPerson(long number) {
        return around(newestPerson(number), ACTIVE_PEOPLE);
    }

    private long anyAuction(long number) {
        return around(newestAuction(number), OPEN_AUCTIONS);
    }

    /** One of the {@code recent} newest, or one of the next few. */
    private long around(long newest, int recent) {
        int existing = (int) Math.min(newest + 1, recent);
        return newest + 1 - existing + dice.below(existing + ID_LEAD);
    }

    /** 100 times 10 to the power of 6u, where u has three random digits in base 1024. */
    private double price() {
        int u = dice.below(1 << 30);
        return 100 * POWERS[0][u >> 20] * POWERS[1][(u >> 10) & 1023] * POWERS[2][u & 1023];
    }

    /**
     * The factor for each value of u's digit at {@code place}. StrictMath is the same everywhere.
     */
    private static double[] powers(int place) {
        return IntStream.range(0, 1024)
                .mapToDouble(digit -> StrictMath.pow(1e6, Math.scalb((double) digit, -10 * place)))
                .toArray();
    }

    private BinaryStringData extra(int averageLength) {
        int spread = averageLength / 5;
        return texts.letters.anySlice(dice, averageLength + dice.between(-spread, spread));
    }

    private static int size(BinaryStringData... strings) {
        int bytes = 0;
        for (BinaryStringData string : strings) {
            bytes += string.getSizeInBytes();
        }
        return bytes;
    }
}
