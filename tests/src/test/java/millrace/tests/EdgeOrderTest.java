package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows wait for no batch, and keep stock's place among watermarks and its record timestamps. */
class EdgeOrderTest {
    private static final String TABLE =
            """
            CREATE TABLE t (id INT, k INT, v INT, ts TIMESTAMP(3), pt AS PROCTIME(),
              WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
            WITH ('connector' = 'generated', 'count' = '3000', 'disorder-millis' = '1500',
              'rows-per-watermark' = '%d')""";

    /** Those that read every column have no Calc that would drop the source's record timestamp. */
    static final List<String> QUERIES =
            List.of(
                    "SELECT id + 1, v FROM t WHERE v > -5",
                    "SELECT id + 1, ts FROM t WHERE v > -5",
                    "SELECT k, COUNT(*), SUM(v) FROM t GROUP BY k",
                    "SELECT k, MAX(id), SUM(v), MAX(ts) FROM untimed GROUP BY k",
                    """
                    SELECT * FROM (
                      SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC, id DESC) AS rn FROM untimed)
                    WHERE rn <= 2""",
                    """
                    SELECT k, id FROM (
                      SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) AS rn FROM t)
                    WHERE rn = 1""",
                    """
                    SELECT window_time, COUNT(*)
                    FROM TABLE(HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '2' SECOND))
                    GROUP BY window_start, window_end, window_time""");

    @ParameterizedTest
    @FieldSource("QUERIES")
    void withWatermarksFromTheSource(String query) throws Exception {
        Comparison.CHANGELOG.assertSame(
                Text.events(session(STOCK, 37).run(query)),
                Text.events(session(MILLRACE, 37).run(query)));
    }

    /** The assigner emits a watermark after the row that moves it on by more than the interval. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id + 1, ts FROM t WHERE v > -5",
                "SELECT k, COUNT(*) FROM t GROUP BY k"
            })
    void withWatermarksFromAnAssigner(String query) throws Exception {
        String interval = "pipeline.auto-watermark-interval";
        Recording stock = session(STOCK, 0).set(interval, "0 ms").run(query);

        assertThat(stock.events().size() - stock.changes().size())
                .as("watermarks")
                .isGreaterThan(50);
        Comparison.CHANGELOG.assertSame(
                Text.events(stock),
                Text.events(session(MILLRACE, 0).set(interval, "0 ms").run(query)));
    }

    /** No watermark, barrier or end of input comes to push the rows out. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id + 1 FROM untimed",
                "SELECT id, COUNT(*) FROM untimed GROUP BY id",
                "SELECT l.id FROM untimed l JOIN (SELECT id, MAX(v) AS v FROM untimed GROUP BY id) r"
                        + " ON l.id = r.id AND l.v IS NOT DISTINCT FROM r.v"
            })
    void everyRowOfAnIdleStreamArrives(String oneChangePerRow) throws Exception {
        Session session = session(MILLRACE, 0).set("parallelism.default", 2);
        Playback playback = session.holdAt(0);
        Recording sink = new Recording();
        try (Job job = session.start(oneChangePerRow, sink)) {
            for (double share : new double[] {0.0001, 0.002, 0.5, 1}) {
                playback.holdAt(share);
                job.awaitHeld(playback);
                int rows = playback.held().get(0).emitted();
                job.await(rows + " rows arrived", () -> sink.changes().size() >= rows);
                assertThat(sink.changes()).hasSize(rows);
            }
        }
    }

    @Test
    void anIdleAssignerHoldsNoWatermarkBack() throws Exception {
        Session session = session(MILLRACE, 0).set("table.exec.source.idle-timeout", "100 ms");
        session.setUp(
                "CREATE TABLE stuck (WATERMARK FOR ts AS ts - INTERVAL '99' YEAR)"
                        + " LIKE t (EXCLUDING WATERMARKS)");
        session.holdAt(0.5);
        Recording sink = new Recording();
        try (Job job = session.start("SELECT ts FROM t UNION ALL SELECT ts FROM stuck", sink)) {
            job.await(
                    "a watermark arrived",
                    () -> sink.events().stream().anyMatch(Recording.Watermark.class::isInstance));
        }
    }

    private static Session session(Engine engine, int rowsPerWatermark) {
        return new Session(engine)
                .setUp(
                        TABLE.formatted(rowsPerWatermark),
                        "CREATE TABLE untimed LIKE t (EXCLUDING WATERMARKS EXCLUDING GENERATED)");
    }
}
