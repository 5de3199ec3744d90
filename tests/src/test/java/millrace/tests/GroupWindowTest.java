package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.call;
import static org.apache.flink.table.api.Expressions.lit;
import static org.apache.flink.table.api.Expressions.rowInterval;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import millrace.tests.TableAggregateTest.Counts;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.apache.flink.table.api.GroupWindow;
import org.apache.flink.table.api.Slide;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.Tumble;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What only the Table API has: windows over counts of rows, and table aggregates in windows. Each
 * job goes from stock Flink to Millrace and back.
 */
public class GroupWindowTest {
    private static final String QUERY = "SELECT * FROM windows";

    @TempDir Path directory;

    @ParameterizedTest
    @CsvSource({"5, 5, false", "7, 3, false", "2, 5, false", "4, 2, true"})
    void countWindows(long size, long slide, boolean firesEarly) throws Exception {
        GroupWindow window =
                size == slide
                        ? Tumble.over(rowInterval(size)).on($("pt")).as("w")
                        : Slide.over(rowInterval(size))
                                .every(rowInterval(slide))
                                .on($("pt"))
                                .as("w");
        assertGoesOn(
                Comparison.CHANGELOG,
                firesEarly,
                rows ->
                        rows.window(window)
                                .groupBy($("k"), $("w"))
                                .select($("k"), $("v").sum(), $("v").count().distinct()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tumble", "slide", "session"})
    void tableAggregates(String kind) throws Exception {
        GroupWindow window =
                switch (kind) {
                    case "tumble" -> Tumble.over(lit(1).seconds()).on($("ts")).as("w");
                    case "slide" ->
                            Slide.over(lit(3).seconds())
                                    .every(lit(2).seconds())
                                    .on($("ts"))
                                    .as("w");
                    default ->
                            org.apache.flink.table.api.Session.withGap(lit(200).millis())
                                    .on($("ts"))
                                    .as("w");
                };
        assertGoesOn(
                Comparison.BAG,
                false,
                rows ->
                        rows.window(window)
                                .groupBy($("k"), $("w"))
                                .flatAggregate(call(MergingTwoSmallest.class, $("v")).as("v", "n"))
                                .select($("k"), $("w").start(), $("v"), $("n"), $("w").end()));
    }

    private void assertGoesOn(Comparison comparison, boolean firesEarly, UnaryOperator<Table> query)
            throws Exception {
        Recording first = new Recording();
        Recording second = new Recording();
        String stock = savepoint(0.3, session(STOCK, firesEarly, query), first);
        Session restored = session(MILLRACE, firesEarly, query).set(Snapshot.RESTORE_PATH, stock);
        String ours = savepoint(0.7, restored, second);
        Recording third = Snapshot.resume(ours, session(STOCK, firesEarly, query), QUERY);

        List<String> changes = new ArrayList<>();
        List.of(first, second, third).forEach(part -> changes.addAll(Text.changes(part)));
        comparison.assertSame(Text.changes(session(STOCK, firesEarly, query).run(QUERY)), changes);
    }

    private String savepoint(double share, Session session, Recording sink) throws Exception {
        return Snapshot.CANONICAL_SAVEPOINT.takeAt(share, session, QUERY, sink, directory);
    }

    private static Session session(Engine engine, boolean firesEarly, UnaryOperator<Table> query) {
        Session session =
                new Session(engine)
                        .set("parallelism.default", 1)
                        .set("table.exec.emit.early-fire.enabled", firesEarly)
                        .set("table.exec.emit.early-fire.delay", "0 ms")
                        .setUp(
                                """
                                CREATE TABLE t (k INT, v INT, ts TIMESTAMP(3), pt AS PROCTIME(),
                                  WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
                                WITH ('connector' = 'generated', 'count' = '1000',
                                  'distinct' = 'k:10,v:6', 'disorder-millis' = '900',
                                  'rows-per-watermark' = '50')""");
        session.tables().createTemporaryView("windows", query.apply(session.tables().from("t")));
        return session;
    }

    public static class MergingTwoSmallest extends TableAggregateTest.TwoSmallest {
        public void merge(Counts counts, Iterable<Counts> others) throws Exception {
            for (Counts other : others) {
                for (var entry : other.ofValue.entries()) {
                    Integer before = counts.ofValue.get(entry.getKey());
                    counts.ofValue.put(
                            entry.getKey(), entry.getValue() + (before == null ? 0 : before));
                }
            }
        }
    }
}
