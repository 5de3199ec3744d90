package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Cluster;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rescaling that Flink does by itself, or with rows in flight. */
class RescalingTest {
    private static final AtomicBoolean SLOW = new AtomicBoolean();

    @TempDir Path directory;

    private final Recording sink = new Recording();

    /** Holds rows up, so that others wait in the network. */
    public static final class Brake extends ScalarFunction {
        public Long eval(Long value) {
            if (SLOW.get()) {
                LockSupport.parkNanos(100_000);
            }
            return value;
        }
    }

    @Test
    void theAdaptiveSchedulerScalesUpAndDown() throws Exception {
        Map<String, String> adaptive =
                Map.of(
                        "jobmanager.scheduler", "adaptive",
                        "jobmanager.adaptive-scheduler.submission.resource-stabilization-timeout",
                                "0 s",
                        "jobmanager.adaptive-scheduler.executing.resource-stabilization-timeout",
                                "0 s",
                        "jobmanager.adaptive-scheduler.executing.cooldown-after-rescaling", "0 s",
                        "jobmanager.adaptive-scheduler.rescale-trigger.max-delay", "0 s");
        try (Cluster cluster = new Cluster(2, 1, adaptive)) {
            cluster.flink().terminateTaskManager(1).get();
            Session session =
                    cluster.serve(Sales.session(MILLRACE))
                            .set(Session.CHECKPOINTS_ON_REQUEST)
                            .set(Session.ONE_RESTART)
                            .set("restart-strategy.fixed-delay.attempts", 9)
                            .set(IncrementalCheckpoint.OPTIONS)
                            .set("parallelism.default", 2);
            Playback playback = session.holdAt(0.3);
            try (Job job = session.start(Sales.TOTALS, sink)) {
                assertThat(subtasksInCheckpoint(job, playback)).isOne();

                cluster.flink().startTaskManager();
                job.await("the job scaled up", () -> playback.restored().size() == 1);
                playback.holdAt(0.6);
                assertThat(subtasksInCheckpoint(job, playback)).isEqualTo(2);

                cluster.flink().terminateTaskManager(2).get();
                job.await("the job scaled down", () -> playback.restored().size() == 2);
                assertThat(subtasksInCheckpoint(job, playback)).isOne();
                playback.release();
                job.awaitEnd();
            }
        }
        Comparison.FINAL.assertSame(
                Text.changes(Sales.session(STOCK).run(Sales.TOTALS)), Text.changes(sink));
    }

    @ParameterizedTest
    @CsvSource({"2, 3", "3, 1"})
    void anUnalignedCheckpointRescalesWithItsRowsInFlight(int from, int to) throws Exception {
        int keys = 50;
        int count = 40_000;
        String table =
                "CREATE TABLE t (k INT) WITH (%s)"
                        .formatted(
                                ProgrammedTable.options(count, i -> GenericRowData.of(i % keys)));
        String query = "SELECT k, brake(COUNT(*)) FROM t GROUP BY k";

        SLOW.set(true);
        Session first = unaligned(from, table);
        first.holdAt(1);
        String path;
        try (Job job = first.start(query, sink)) {
            job.awaitRunning();
            job.await("a row arrived", () -> !sink.events().isEmpty());
            path = job.checkpoint();
        }
        SLOW.set(false);
        assertThat(bytesInFlight(path)).isPositive();
        Recording late = Snapshot.resume(path, unaligned(to, table), query);

        Map<Integer, Long> lastCounts = new HashMap<>();
        for (Recording.Change change : late.changes()) {
            Row row = change.row().get();
            lastCounts.put(row.getFieldAs(0), row.getFieldAs(1));
        }
        assertThat(lastCounts.values()).isNotEmpty().containsOnly((long) count / keys);
    }

    private Session unaligned(int parallelism, String table) {
        return new Session(MILLRACE, Session.CHECKPOINTS_ON_REQUEST)
                .set(IncrementalCheckpoint.OPTIONS)
                .set("execution.checkpointing.dir", directory.toUri())
                .set(
                        "execution.checkpointing.externalized-checkpoint-retention",
                        "RETAIN_ON_CANCELLATION")
                .set("execution.checkpointing.unaligned.enabled", true)
                .set("parallelism.default", parallelism)
                .setUp(table, "CREATE FUNCTION brake AS '%s'".formatted(Brake.class.getName()));
    }

    private static int subtasksInCheckpoint(Job job, Playback playback) throws Exception {
        job.awaitHeld(playback);
        return IncrementalCheckpoint.load(job.checkpoint()).handles().size();
    }

    private static long bytesInFlight(String path) throws Exception {
        return Snapshot.subtasksOf(path)
                .mapToLong(
                        subtask ->
                                subtask.getInputChannelState().getStateSize()
                                        + subtask.getResultSubpartitionState().getStateSize())
                .sum();
    }
}
