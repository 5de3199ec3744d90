package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.call;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.table.api.dataview.MapView;
import org.apache.flink.table.functions.TableAggregateFunction;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Table API's flatAggregate. */
public class TableAggregateTest {
    private static final String QUERY = "SELECT * FROM results";

    @ParameterizedTest
    @ValueSource(classes = {TwoSmallest.class, ChangedValues.class})
    void aFunctionOverRetractionsEmitsStocksChanges(
            Class<? extends TableAggregateFunction<?, ?>> function) throws Exception {
        List<String> stock = Text.changes(session(STOCK, function, 600).run(QUERY));
        List<String> actual = Text.changes(session(MILLRACE, function, 600).run(QUERY));

        assertThat(stock).anyMatch(change -> change.startsWith("-D"));
        Comparison.CHANGELOG.assertSame(stock, actual);
    }

    @Test
    void oneRowMayEmitSeveralBatches() throws Exception {
        List<String> stock = Text.changes(session(STOCK, Flood.class, 4).run(QUERY));
        List<String> actual = Text.changes(session(MILLRACE, Flood.class, 4).run(QUERY));

        assertThat(stock).hasSizeGreaterThan(Flood.ROWS);
        Comparison.CHANGELOG.assertSame(stock, actual);
    }

    @Test
    void stateGoesFromStockToMillraceAndBack(@TempDir Path directory) throws Exception {
        Recording first = new Recording();
        Recording second = new Recording();
        Snapshot savepoint = Snapshot.CANONICAL_SAVEPOINT;
        Session stock = session(STOCK, TwoSmallest.class, 600);
        Session millrace = session(MILLRACE, TwoSmallest.class, 600);
        millrace.set(Snapshot.RESTORE_PATH, savepoint.takeAt(0.3, stock, QUERY, first, directory));
        String path = savepoint.takeAt(0.6, millrace, QUERY, second, directory);
        Recording third = Snapshot.resume(path, session(STOCK, TwoSmallest.class, 600), QUERY);

        List<String> changes = new ArrayList<>();
        List.of(first, second, third).forEach(part -> changes.addAll(Text.changes(part)));
        Comparison.CHANGELOG.assertSame(
                Text.changes(session(STOCK, TwoSmallest.class, 600).run(QUERY)), changes);
    }

    private static Session session(
            Engine engine, Class<? extends TableAggregateFunction<?, ?>> function, int rows) {
        Session session =
                new Session(engine)
                        .setUp(
                                """
                                CREATE TABLE t (k INT, v INT) WITH ('connector' = 'generated',
                                  'count' = '%d', 'retractions' = 'true', 'distinct' = 'k:25,v:9')"""
                                        .formatted(rows));
        session.tables()
                .createTemporaryView(
                        "results",
                        session.tables()
                                .from("t")
                                .groupBy($("k"))
                                .flatAggregate(call(function, $("v")).as("v", "n"))
                                .select($("k"), $("v"), $("n")));
        return session;
    }

    public static class Counts {
        public MapView<Integer, Integer> ofValue = new MapView<>();
        public int lastValue;
        public int lastChange;
    }

    public abstract static class Counting
            extends TableAggregateFunction<Tuple2<Integer, Integer>, Counts> {
        @Override
        public Counts createAccumulator() {
            return new Counts();
        }

        public void accumulate(Counts counts, Integer value) throws Exception {
            add(counts, value, 1);
        }

        public void retract(Counts counts, Integer value) throws Exception {
            add(counts, value, -1);
        }

        private static void add(Counts counts, Integer value, int change) throws Exception {
            counts.lastValue = value == null ? 0 : value;
            counts.lastChange = change;
            Integer before = counts.ofValue.get(counts.lastValue);
            counts.ofValue.put(counts.lastValue, (before == null ? 0 : before) + change);
        }
    }

    public static class TwoSmallest extends Counting {
        public void emitValue(Counts counts, Collector<Tuple2<Integer, Integer>> out)
                throws Exception {
            Map<Integer, Integer> sorted = new TreeMap<>();
            counts.ofValue.entries().forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
            sorted.entrySet().stream()
                    .filter(entry -> entry.getValue() > 0)
                    .limit(2)
                    .forEach(entry -> out.collect(Tuple2.of(entry.getKey(), entry.getValue())));
        }
    }

    public static class ChangedValues extends Counting {
        public void emitUpdateWithRetract(
                Counts counts, RetractableCollector<Tuple2<Integer, Integer>> out)
                throws Exception {
            int count = counts.ofValue.get(counts.lastValue);
            if (count != counts.lastChange) {
                out.retract(Tuple2.of(counts.lastValue, count - counts.lastChange));
            }
            out.collect(Tuple2.of(counts.lastValue, count));
        }
    }

    public static class Flood extends Counting {
        static final int ROWS = 9_000;

        public void emitValue(Counts counts, Collector<Tuple2<Integer, Integer>> out) {
            for (int i = 0; i < ROWS; i++) {
                out.collect(Tuple2.of(counts.lastValue, i));
            }
        }
    }
}
