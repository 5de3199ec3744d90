package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import millrace.tests.connectors.CountingTable.Mode;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.junit.jupiter.api.Test;

/** The connector gets stock's calls. Its table changes with each, so the results show them. */
class LookupJoinTest {
    private static final String JOIN =
            "SELECT %s l.id, r.n FROM %s l LEFT JOIN counted FOR SYSTEM_TIME AS OF l.pt r ON l.k = r.k";

    @Test
    void theCacheAnswersRepeatedKeys() throws Exception {
        assertSameEvents(
                session(STOCK, Mode.CACHED),
                session(MILLRACE, Mode.CACHED),
                JOIN.formatted("", "inserts"));
    }

    @Test
    void aMissIsRetried() throws Exception {
        String hint =
                """
                /*+ LOOKUP('table' = 'r', 'retry-predicate' = 'lookup_miss', 'max-attempts' = '2',
                  'retry-strategy' = 'fixed_delay', 'fixed-delay' = '1 ms') */""";
        assertSameEvents(
                session(STOCK, Mode.PLAIN),
                session(MILLRACE, Mode.PLAIN),
                JOIN.formatted(hint, "inserts"));
    }

    /** On the heap, stock stores the one row object that its filter of the table reuses. */
    @Test
    void aJoinWithStateRetractsWhatItFoundBefore() throws Exception {
        Map<String, String> options =
                Map.of(
                        "table.optimizer.non-deterministic-update.strategy", "TRY_RESOLVE",
                        "state.backend.type", "rocksdb");
        String query = JOIN.formatted("", "changes") + " AND MOD(r.n, 70) <> 0";

        List<String> stock = Text.changes(session(STOCK, Mode.PLAIN).set(options).run(query));

        assertThat(Comparison.FINAL.reduce(stock)).noneMatch(row -> row.startsWith("unmatched"));
        Comparison.CHANGELOG.assertSame(
                stock, Text.changes(session(MILLRACE, Mode.PLAIN).set(options).run(query)));
    }

    @Test
    void theConnectorsPartitionerPicksTheSubtask() throws Exception {
        String query =
                JOIN.formatted("/*+ LOOKUP('table' = 'r', 'shuffle' = 'true') */", "inserts");
        Comparison.BAG.assertSame(
                Text.changes(session(STOCK, Mode.PLAIN).set("parallelism.default", 2).run(query)),
                Text.changes(
                        session(MILLRACE, Mode.PLAIN).set("parallelism.default", 2).run(query)));
    }

    private static void assertSameEvents(Session stock, Session millrace, String query)
            throws Exception {
        Recording sink = new Recording();
        try (Job job = millrace.start(query, sink)) {
            assertThat(job.nativeOperators()).anyMatch(name -> name.contains("LookupJoin"));
            job.awaitEnd();
        }
        Comparison.CHANGELOG.assertSame(Text.events(stock.run(query)), Text.events(sink));
    }

    private static Session session(Engine engine, Mode mode) {
        return new Session(engine)
                .setUp(
                        """
                        CREATE TABLE inserts (id INT, k INT, ts TIMESTAMP(3), pt AS PROCTIME(),
                          WATERMARK FOR ts AS ts)
                        WITH ('connector' = 'generated', 'count' = '300', 'rows-per-watermark' = '70')""",
                        """
                        CREATE TABLE changes (id INT, k INT, pt AS PROCTIME())
                        WITH ('connector' = 'generated', 'count' = '3000', 'retractions' = 'true')""",
                        "CREATE TABLE counted (k INT, n INT) WITH ('connector' = 'counting', 'mode' = '%s')"
                                .formatted(mode));
    }
}
