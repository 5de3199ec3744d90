package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;

import java.util.List;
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
 * A join emits stock's changes, kinds included. The SQL cases see only a join's final table, as its
 * inputs race. Here they take turns, with a checkpoint to end each turn.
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
        Comparison.BAG.assertSame(inTurns(STOCK, join), inTurns(MILLRACE, join));
    }

    private static List<String> inTurns(Engine engine, String join) throws Exception {
        Session session = new Session(engine, Session.CHECKPOINTS_ON_REQUEST).setUp(KEYLESS, KEYED);
        Playback playback = session.holdAt(0);
        Recording sink = new Recording();
        try (Job job = session.start("SELECT * FROM " + join, sink)) {
            for (int turn = 1; turn <= TURNS; turn++) {
                for (String table : List.of("keyless", "keyed")) {
                    playback.holdAt(table, (double) turn / TURNS);
                    job.awaitHeld(playback);
                    job.checkpoint();
                }
            }
            playback.release();
            job.awaitEnd();
        }
        return Text.changes(sink);
    }
}
