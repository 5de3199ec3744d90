package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.apache.flink.table.api.Expressions.$;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.apache.flink.core.execution.SavepointFormatType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The join with a temporal table function by processing time, which SQL alone cannot declare. Its
 * result depends on the order of its inputs, so they take turns.
 */
class ProctimeTemporalJoinTest {
    private static final String QUERY =
            """
            SELECT o.id, o.ts, r.id, r.price FROM orders o, LATERAL TABLE(latest(o.pt)) r
            WHERE o.k = r.k AND o.v <= r.v""";

    @TempDir Path folder;

    @Test
    void eitherEngineCarriesOnWithStocksChangesAndWatermarks() throws Exception {
        Comparison.CHANGELOG.assertSame(
                relay(List.of(STOCK, STOCK, STOCK)), relay(List.of(STOCK, MILLRACE, STOCK)));
    }

    @Test
    void anIdleKeyIsForgotten() throws Exception {
        Session session = session(MILLRACE).set("table.exec.state.ttl", "2 ms");
        Playback playback = session.holdAt(0);
        Recording sink = new Recording();
        try (Job job = session.start(QUERY, sink)) {
            play(job, playback, "rates", 0.9);
            long stored = System.currentTimeMillis();
            job.await("the timers fired", () -> System.currentTimeMillis() > stored + 200);
            job.checkpoint();
            play(job, playback, "orders", 0.9);
        }

        assertThat(sink.events()).isNotEmpty();
        assertThat(sink.changes()).isEmpty();
    }

    /** Each engine takes a turn of the orders, one of the rates and another of the orders. */
    private List<String> relay(List<Engine> engines) throws Exception {
        Recording sink = new Recording();
        String savepoint = null;
        for (int turn = 0; turn < engines.size(); turn++) {
            Session session =
                    session(engines.get(turn))
                            .set("table.exec.state.ttl", "1 h")
                            .set("state.backend.type", "rocksdb");
            if (savepoint != null) {
                session.set(Snapshot.RESTORE_PATH, savepoint);
            }
            Playback playback = session.holdAt(turn / 4.0);
            try (Job job = session.start(QUERY, sink)) {
                play(job, playback, "orders", (turn + 0.5) / 4);
                play(job, playback, "rates", (turn + 1) / 4.0);
                play(job, playback, "orders", (turn + 1) / 4.0);
                savepoint = job.savepoint(folder, SavepointFormatType.CANONICAL);
            }
        }
        assertThat(sink.changes()).hasSizeGreaterThan(100);
        return Text.events(sink);
    }

    private static void play(Job job, Playback playback, String table, double share)
            throws Exception {
        playback.holdAt(table, share);
        job.awaitHeld(playback);
        job.checkpoint();
    }

    private static Session session(Engine engine) {
        Session session =
                new Session(engine, Session.CHECKPOINTS_ON_REQUEST)
                        .setUp(
                                """
                                CREATE TABLE orders (id INT, k INT, v INT, ts TIMESTAMP(3),
                                  pt AS PROCTIME(), WATERMARK FOR ts AS ts)
                                WITH ('connector' = 'generated', 'count' = '1600',
                                  'distinct' = 'k:80,v:4', 'rows-per-watermark' = '50')""",
                                """
                                CREATE TABLE rates (id INT, k INT, v INT, price DECIMAL(38, 2),
                                  pt AS PROCTIME())
                                WITH ('connector' = 'generated', 'count' = '800', 'seed' = '2',
                                  'retractions' = 'true', 'distinct' = 'k:80,v:4,price:3')""");
        session.tables()
                .createTemporarySystemFunction(
                        "latest",
                        session.tables()
                                .from("rates")
                                .createTemporalTableFunction($("pt"), $("k")));
        return session;
    }
}
