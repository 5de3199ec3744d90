package millrace.cli.nexmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventGeneratorTest {
    private static final int EVENTS = 100_000;
    private static final List<RowData> ALL =
            LongStream.range(0, EVENTS).mapToObj(new EventGenerator()::event).toList();
    private static final List<RowData> PEOPLE = ofType(EventGenerator.PERSON, 8);
    private static final List<RowData> AUCTIONS = ofType(EventGenerator.AUCTION, 10);
    private static final List<RowData> BIDS = ofType(EventGenerator.BID, 7);

    @Test
    void anEventDependsOnItsNumberAlone() {
        EventGenerator generator = new EventGenerator();
        for (int number : new int[] {77_777, 50, 3, 77_777}) {
            assertThat(generator.event(number)).isEqualTo(ALL.get(number));
        }
    }

    @Test
    void everyFiftyEventsAreAPersonThreeAuctionsAndBids() {
        assertThat(PEOPLE.stream().map(person -> person.getLong(0)))
                .isEqualTo(LongStream.range(1000, 3000).boxed().toList());
        assertThat(AUCTIONS.stream().map(auction -> auction.getLong(0)))
                .isEqualTo(LongStream.range(1000, 7000).boxed().toList());
        assertThat(EventGenerator.bidsAmong(EVENTS)).isEqualTo(BIDS.size()).isEqualTo(92_000);
        assertThat(EventGenerator.bidsAmong(56)).isEqualTo(48);
    }

    @Test
    void bidsCanBeHadAlone() {
        for (int n = 0; n < 200; n++) {
            GenericRowData numbered = new EventGenerator().numberedBid(n);
            Object[] rest = new Object[numbered.getArity() - 1];
            Arrays.setAll(rest, field -> numbered.getField(1 + field));
            assertThat(numbered.getLong(0)).isEqualTo(n);
            assertThat(GenericRowData.of(rest)).isEqualTo(BIDS.get(n));
        }
    }

    @Test
    void theShareOfAReaderCountsItsEvents() {
        long[] counts = new long[EventGenerator.READERS];
        for (int events = 0; events < 500; events++) {
            for (int reader = 0; reader < counts.length; reader++) {
                assertThat(EventGenerator.shareOf(reader, events)).isEqualTo(counts[reader]);
            }
            counts[(int) EventGenerator.readerOf(events)]++;
        }
    }

    @Test
    void keysAreSkewed() {
        assertThat(share(BIDS, bid -> bid.getLong(0) % 100 == 0)).isCloseTo(0.5, within(0.02));
        assertThat(share(BIDS, bid -> bid.getLong(1) % 100 == 1)).isCloseTo(0.75, within(0.02));
        assertThat(share(AUCTIONS, row -> row.getLong(7) % 100 == 0)).isCloseTo(0.75, within(0.02));
        assertThat(share(BIDS, bid -> text(bid, 3).startsWith("channel-")))
                .isCloseTo(0.5, within(0.02));
        assertThat(share(BIDS, bid -> text(bid, 4).contains("&channel_id=")))
                .isCloseTo(0.45, within(0.02));
    }

    @Test
    void valuesHaveTheSuitesRangesAndSizes() {
        assertThat(share(BIDS, bid -> bid.getLong(2) < 10_000)).isCloseTo(1 / 3.0, within(0.01));
        assertThat(share(BIDS, bid -> bid.getLong(2) < 1_000_000)).isCloseTo(2 / 3.0, within(0.01));
        assertThat(BIDS.stream().mapToInt(bid -> text(bid, 6).length()).average().orElseThrow())
                .isCloseTo(68, within(0.5));
        assertThat(text(BIDS.get(0), 4))
                .matches("https://www\\.nexmark\\.com(/\\w{3,4}){3}/item\\.htm\\?query=1.*");
        assertThat(PEOPLE.stream().map(person -> text(person, 1)).distinct()).hasSize(99);
        assertThat(AUCTIONS.stream().map(auction -> auction.getLong(8)).distinct())
                .containsExactlyInAnyOrder(10L, 11L, 12L, 13L, 14L);
        assertThat(AUCTIONS).allMatch(row -> millis(row, 6) > millis(row, 5));
        assertThat(millis(BIDS.get(BIDS.size() - 1), 5) - millis(BIDS.get(0), 5)).isEqualTo(999);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void readersShareEveryEventOnce(int readers) {
        List<Long> taken = new ArrayList<>();
        for (int reader = 0; reader < readers; reader++) {
            taken.addAll(numbersOf(reader, readers, 1234));
        }
        assertThat(taken.stream().sorted()).isEqualTo(LongStream.range(0, 1234).boxed().toList());
    }

    @Test
    void bidsWithEqualTimesOrPricesComeFromOneReader() {
        Map<String, Integer> readerOf = new HashMap<>();
        for (int reader = 0; reader < EventGenerator.READERS; reader++) {
            for (long number : numbersOf(reader, EventGenerator.READERS, EVENTS)) {
                RowData bid = ALL.get((int) number).getRow(1 + EventGenerator.BID, 7);
                if (bid != null) {
                    assertThat(readerOf.put("time " + millis(bid, 5), reader)).isIn(null, reader);
                    assertThat(readerOf.put("price " + bid.getLong(2), reader)).isIn(null, reader);
                }
            }
        }
    }

    private static List<Long> numbersOf(int reader, int readers, long events) {
        return LongStream.iterate(
                        EventGenerator.first(reader),
                        number -> number < events,
                        number -> EventGenerator.next(number, readers))
                .boxed()
                .toList();
    }

    private static List<RowData> ofType(int type, int fields) {
        return ALL.stream()
                .filter(event -> event.getInt(0) == type)
                .map(event -> event.getRow(1 + type, fields))
                .toList();
    }

    private static double share(List<RowData> rows, Predicate<RowData> condition) {
        return (double) rows.stream().filter(condition).count() / rows.size();
    }

    private static String text(RowData row, int field) {
        return row.getString(field).toString();
    }

    private static long millis(RowData row, int field) {
        return row.getTimestamp(field, 3).getMillisecond();
    }
}
