package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;

import java.util.List;
import java.util.Map;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A join emits stock's changes, with their kinds and timestamps, and stock's watermarks. The SQL
 * cases see only a join's final table, as its inputs race. Here they take turns, with a checkpoint
 * to end each turn.
 */
class JoinChangesTest {
    private static final int TURNS = 4;
    private static final String KEYLESS =
            """
            CREATE TABLE keyless (k INT, v INT) WITH ('connector' = 'generated', 'count' = '1200',
              'retractions' = 'true', 'distinct' = 'k:150,v:4')""";
    private static final String KEYED =
            """
            CREATE TABLE keyed (id INT, k INT, v INT, PRIMARY KEY (id) NOT ENFORCED)
            WITH ('connector' = 'generated', 'count' = '1200', 'seed' = '2',
              'retractions' = 'true', 'distinct' = 'k:150,v:4')""";
    private static final String SPARE =
            """
            CREATE TABLE spare (k INT, v INT) WITH ('connector' = 'generated', 'count' = '400',
              'seed' = '5', 'retractions' = 'true', 'distinct' = 'k:150,v:4')""";

    private static final String TIMED =
            """
            CREATE TABLE %s (id INT, k INT, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
            WITH ('connector' = 'generated', 'count' = '1200', 'seed' = '%d',
              'distinct' = 'k:20,v:4', 'disorder-millis' = '1500', 'rows-per-watermark' = '25')""";
    private static final String VERSIONS =
            """
            CREATE TEMPORARY VIEW versions AS SELECT id, k, v, ts FROM (
              SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) AS rn FROM fills)
            WHERE rn = 1""";
    private static final String NEAR =
            " AND r.ts BETWEEN l.ts - INTERVAL '0.200' SECOND AND l.ts + INTERVAL '0.400' SECOND";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "keyless l JOIN keyed r ON l.k = r.k AND l.v <= r.v",
                "keyless l LEFT JOIN keyed r ON l.k = r.k AND l.v <= r.v",
                "keyless l RIGHT JOIN keyed r ON l.k = r.k",
                "keyless l FULL JOIN keyed r ON l.k = r.k AND l.v <> r.v",
                "keyed l FULL JOIN keyless r ON l.id = r.k",
                "keyless l WHERE EXISTS (SELECT * FROM keyed r WHERE l.k = r.k AND l.v < r.v)",
                "keyed l WHERE NOT EXISTS (SELECT * FROM keyless r WHERE l.k = r.k)"
            })
    void changesOf(String join) throws Exception {
        assertSameInTurns("SELECT * FROM " + join, List.of("keyless", "keyed"), false);
    }

    /** Only joins whose changes do not depend on the order of a bundle's rows with one join key. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "keyless l JOIN keyed r ON l.k = r.k AND l.v <= r.v",
                "keyless l LEFT JOIN keyed r ON l.k = r.id AND l.v <= r.v",
                "keyed l RIGHT JOIN keyless r ON l.id = r.k"
            })
    void bundlesOf(String join) throws Exception {
        assertSameInTurns("SELECT * FROM " + join, List.of("keyless", "keyed"), true);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "keyless a LEFT JOIN keyed b ON a.k = b.k AND a.v <= b.v LEFT JOIN spare c ON a.k = c.k",
                "keyed b LEFT JOIN keyless a ON b.id = a.k JOIN spare c ON b.id = c.k AND b.v = c.v"
            })
    void changesOfAMultiJoin(String join) throws Exception {
        assertSameInTurns(
                "SELECT * FROM " + join,
                List.of("keyless", "keyed", "spare"),
                false,
                Map.of("table.optimizer.multi-join.enabled", true));
    }

    /** Many rows are late. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "asks l JOIN fills r ON l.k = r.k" + NEAR,
                "asks l FULL JOIN fills r ON l.k = r.k AND l.v <= r.v" + NEAR,
                "asks l LEFT JOIN versions FOR SYSTEM_TIME AS OF l.ts r ON l.k = r.k AND l.v <= r.v"
            })
    void eventsOf(String join) throws Exception {
        assertSameInTurns(
                "SELECT l.id AS ask, r.id AS fill FROM " + join, List.of("asks", "fills"), false);
    }

    private static void assertSameInTurns(String query, List<String> tables, boolean bundles)
            throws Exception {
        assertSameInTurns(query, tables, bundles, Map.of());
    }

    private static void assertSameInTurns(
            String query, List<String> tables, boolean bundles, Map<String, Object> options)
            throws Exception {
        Comparison.BAG.assertSame(
                inTurns(STOCK, query, tables, bundles, options),
                inTurns(MILLRACE, query, tables, bundles, options));
    }

    /** With {@code bundles}, each holds a turn of both inputs: only the checkpoints end them. */
    private static List<String> inTurns(
            Engine engine,
            String query,
            List<String> tables,
            boolean bundles,
            Map<String, Object> options)
            throws Exception {
        Session session =
                new Session(engine, Session.CHECKPOINTS_ON_REQUEST)
                        .setUp(KEYLESS, KEYED, TIMED.formatted("asks", 3))
                        .setUp(TIMED.formatted("fills", 4), VERSIONS, SPARE);
        options.forEach(session::set);
        if (bundles) {
            session.set("table.exec.mini-batch.enabled", true)
                    .set("table.exec.mini-batch.allow-latency", "100000 d")
                    .set("table.exec.mini-batch.size", 100_000);
        }
        Playback playback = session.holdAt(0);
        Recording sink = new Recording();
        try (Job job = session.start(query, sink)) {
            for (int turn = 1; turn <= TURNS; turn++) {
                for (String table : tables) {
                    playback.holdAt(table, (double) turn / TURNS);
                    job.awaitHeld(playback);
                    if (!bundles || table.equals(tables.get(1))) {
                        job.checkpoint();
                    }
                }
            }
            // The ends take turns too: which input ends first decides the last watermarks.
            playback.holdAt(tables.get(0), Double.POSITIVE_INFINITY);
            job.await(
                    "the first source finished",
                    () -> job.tryCheckpoint() != null && job.hasFinishedTask());
            playback.release();
            job.awaitEnd();
        }
        return Text.events(sink);
    }
}
