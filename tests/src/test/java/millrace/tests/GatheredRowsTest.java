package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.AllMetrics;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.metrics.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A busy exchange with many channels gathers its rows, and nothing overtakes them. */
class GatheredRowsTest {
    private static final int BATCH_SIZE = 128;
    private static final int PARALLELISM = 8;

    /** A watermark that overtook a row would make it late. */
    private static final String WINDOWS =
            """
            SELECT k, window_end, COUNT(*), SUM(w)
            FROM TABLE(TUMBLE(TABLE doubled, DESCRIPTOR(ts), INTERVAL '20' SECOND))
            GROUP BY k, window_start, window_end""";

    private static final String TOTALS =
            "SELECT k, COUNT(*) FROM doubled WHERE w <> 7 GROUP BY k HAVING MOD(COUNT(*), 500) = 0";

    @Test
    void theReceiverGetsFullerBatchesUnlessFlinksBuffersHoldNothing() throws Exception {
        int undivided = 3 * BATCH_SIZE / PARALLELISM;
        assertThat(largestReceivedBatch("100 ms")).isBetween(undivided + 1L, (long) BATCH_SIZE);
        assertThat(largestReceivedBatch("0 ms")).isBetween(1L, (long) undivided);
    }

    @Test
    void resultsAndCountersAreStocks() throws Exception {
        Recording stock = new Recording();
        Recording millrace = new Recording();
        assertThat(countersOfWindows(MILLRACE, millrace))
                .isEqualTo(countersOfWindows(STOCK, stock));
        Comparison.FINAL.assertSame(Text.changes(stock), Text.changes(millrace));
    }

    /** A task that stops runs no more timers, so only the barrier can send its rows. */
    @Test
    void aJobThatIsStoppedAtFullSpeedLosesNoRow(@TempDir Path directory) throws Exception {
        Session session = session(MILLRACE);
        Playback playback = session.holdAt(0.3);
        Recording early = new Recording();
        String path;
        try (Job job = session.start(WINDOWS, early)) {
            job.awaitHeld(playback);
            playback.holdAt(0.99);
            path = job.stopWithSavepoint(directory, SavepointFormatType.CANONICAL);
        }

        List<String> changes = new ArrayList<>(Text.changes(early));
        changes.addAll(Text.changes(Snapshot.resume(path, session(MILLRACE), WINDOWS)));
        Comparison.FINAL.assertSame(Text.changes(session(STOCK).run(WINDOWS)), changes);
    }

    private static long largestReceivedBatch(String bufferTimeout) throws Exception {
        Session session =
                session(MILLRACE)
                        .set("pipeline.name", AllMetrics.JOB_NAME)
                        .set("execution.buffer-timeout.interval", bufferTimeout);
        try (Job job = session.start(TOTALS, new Recording())) {
            job.awaitEnd();
            Histogram sizes =
                    (Histogram) AllMetrics.take(job).get("GroupAggregate millrace.batchSize");
            return sizes.getStatistics().getMax();
        }
    }

    private static Map<String, Long> countersOfWindows(Engine engine, Recording sink)
            throws Exception {
        Session session = session(engine).set("pipeline.name", RecordCounters.JOB_NAME);
        try (Job job = session.start(WINDOWS, sink)) {
            job.awaitEnd();
            Map<String, Long> counters = RecordCounters.take(job);
            counters.keySet().removeIf(name -> !name.contains(" numRecords"));
            return counters;
        }
    }

    private static Session session(Engine engine) {
        return new Session(engine)
                .set("parallelism.default", PARALLELISM)
                .set("millrace.batch-size", BATCH_SIZE)
                .set("table.optimizer.agg-phase-strategy", "ONE_PHASE")
                .setUp(
                        """
                        CREATE TABLE t (id INT, k INT, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
                        WITH ('connector' = 'generated', 'count' = '300000',
                          'distinct' = 'k:200,v:500', 'rows-per-watermark' = '5000')""",
                        "CREATE VIEW doubled AS SELECT k, v * 2 AS w, ts FROM t");
    }
}
