package millrace.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import millrace.runtime.lines.FlinkLine;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only one of Flink's lines has. {@code millrace test versions} runs it on each. */
class OtherLinesTest {
    private static final String NUMBERS =
            """
            CREATE TABLE t (k INT, n INT) WITH ('connector' = 'inline', 'rows' = '
            {"k": 1, "n": 1}
            {"k": 1, "n": 2}
            {"k": 1, "n": 3}
            {"k": 1, "n": 4}')""";

    private static final long TTL_MILLIS = 3000;

    @TempDir private Path directory;

    @Test
    void aConflictIsDeduplicatedNatively() throws Exception {
        assumeTrue(FlinkLine.V2_3.isRunning());
        assertThat(upserted(Engine.MILLRACE)).isEqualTo(upserted(Engine.STOCK)).hasSize(4);
    }

    @Test
    void whatHasNoNativeFormFallsBack() {
        assumeTrue(FlinkLine.V2_3.isRunning());
        Session session = withKeyedSink(Engine.MILLRACE, new Recording());
        session.setUp(
                "CREATE TABLE timed (k INT, n INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen')");

        assertThat(
                        session.explain(
                                        "INSERT INTO keyed SELECT MAX(k), n FROM timed GROUP BY n ON CONFLICT DO NOTHING")
                                .reasons())
                .anyMatch(reason -> reason.startsWith("WatermarkCompactingSinkMaterializer: "));
        assertThat(session.explain("SELECT k, BITMAP_BUILD_AGG(n) FROM t GROUP BY k").reasons())
                .containsExactly("GroupAggregate: the type BITMAP is not supported");
    }

    /** The engines hand over the timers too. */
    @ParameterizedTest
    @CsvSource({"STOCK, STOCK", "STOCK, MILLRACE", "MILLRACE, MILLRACE", "MILLRACE, STOCK"})
    void anIdleKeyOfAnOverExpiresWhole(Engine before, Engine after) throws Exception {
        assumeTrue(FlinkLine.V2_3.isRunning());
        String query = "SELECT n, SUM(n) OVER (PARTITION BY k ORDER BY n) FROM t";
        String path =
                Snapshot.CANONICAL_SAVEPOINT.takeAt(
                        0.5, expiring(before), query, new Recording(), directory);

        Session session = expiring(after).set(Snapshot.RESTORE_PATH, path);
        Playback playback = session.holdAt(0.5);
        Recording sink = new Recording();
        try (Job job = session.start(query, sink)) {
            job.awaitHeld(playback);
            Thread.sleep(TTL_MILLIS + 1000);
            job.checkpoint(); // The timer has fired by then.
            playback.release();
            job.awaitEnd();
        }
        assertThat(Text.changes(sink)).containsExactly("+I (3, 3)", "+I (4, 7)");
    }

    @Test
    void filesAreReadNativelyOnEveryLine() throws Exception {
        Files.writeString(
                directory.resolve("rows.json"), "{\"k\": 1, \"t\": \"01:02:03.45\"}\n{\"k\": 2}\n");
        String table =
                "CREATE TABLE f (k INT, t TIME(3)) WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '%s')"
                        .formatted(directory.toUri());
        String query = "SELECT k + 1, t FROM f";
        Session session = new Session(Engine.MILLRACE).setUp(table);

        assertThat(session.explain(query).rowEdges()).noneMatch(edge -> edge.startsWith("source"));
        assertThat(Text.changes(session.run(query)))
                .hasSize(2)
                .isEqualTo(Text.changes(new Session(Engine.STOCK).setUp(table).run(query)));
    }

    private static Session expiring(Engine engine) {
        return new Session(engine).set("table.exec.state.ttl", TTL_MILLIS + " ms").setUp(NUMBERS);
    }

    private static List<String> upserted(Engine engine) throws Exception {
        Recording sink = new Recording();
        try (Job job =
                withKeyedSink(engine, sink)
                        .start(
                                "INSERT INTO keyed SELECT MAX(k), n FROM t GROUP BY n ON CONFLICT DO DEDUPLICATE")) {
            job.awaitEnd();
        }
        return Text.changes(sink);
    }

    private static Session withKeyedSink(Engine engine, Recording sink) {
        return new Session(engine)
                .set("table.exec.sink.require-on-conflict", true)
                .setUp(
                        NUMBERS,
                        "CREATE TABLE keyed (k INT PRIMARY KEY NOT ENFORCED, n INT) WITH (%s)"
                                .formatted(sink.options()));
    }
}
