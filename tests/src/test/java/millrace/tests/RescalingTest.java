package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Cluster;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.junit.jupiter.api.Test;

/** Rescaling that Flink does by itself. */
class RescalingTest {
    private final Recording sink = new Recording();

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

    private static int subtasksInCheckpoint(Job job, Playback playback) throws Exception {
        job.awaitHeld(playback);
        return IncrementalCheckpoint.load(job.checkpoint()).handles().size();
    }
}
