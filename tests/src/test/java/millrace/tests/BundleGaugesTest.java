package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.StateGauges;
import org.junit.jupiter.api.Test;

/** The operators of mini-batch report stock's gauges. */
class BundleGaugesTest {
    private static final String CHANGES =
            """
            CREATE TABLE changes (k INT, v INT)
            WITH ('connector' = 'generated', 'count' = '600', 'retractions' = 'true',
              'distinct' = 'k:70,v:9')""";

    @Test
    void anAggregateShowsWhatItHolds() throws Exception {
        assertThat(whileHolding(MILLRACE)).isEqualTo(whileHolding(STOCK)).hasSize(3);
    }

    @Test
    void aJoinShowsWhatItsLastBundleSpared() throws Exception {
        assertThat(afterABundle(MILLRACE)).isEqualTo(afterABundle(STOCK)).hasSize(2);
    }

    private static List<Double> whileHolding(Engine engine) throws Exception {
        Session session = session(engine).setUp(Sales.TABLE);
        session.holdAt(0.5);
        try (Job job = session.start(Sales.TOTALS, new Recording()).assertRunsOn(engine)) {
            job.await(
                    "the bundle had half of the rows",
                    () -> read(job, "bundleSize").equals(List.of(1250.0)));
            return read(job, "bundleSize", "bundleRatio", "currentBatch");
        }
    }

    private static List<Double> afterABundle(Engine engine) throws Exception {
        Session session = session(engine).setUp(CHANGES);
        Playback playback = session.holdAt(0.5);
        String query =
                "SELECT * FROM changes a JOIN (SELECT * FROM changes WHERE v > -5) b ON a.k = b.k";
        try (Job job = session.start(query, new Recording()).assertRunsOn(engine)) {
            job.awaitHeld(playback);
            job.checkpoint();
            job.await("the bundle showed", () -> read(job, "leftBundleReducedSize").get(0) > 0);
            return read(job, "leftBundleReducedSize", "rightBundleReducedSize");
        }
    }

    private static Session session(Engine engine) {
        return new Session(engine, Session.CHECKPOINTS_ON_REQUEST)
                .set("pipeline.name", StateGauges.JOB_NAME)
                .set("table.exec.mini-batch.enabled", true)
                .set("table.exec.mini-batch.allow-latency", "100000 d")
                .set("table.exec.mini-batch.size", 100_000)
                .set("table.optimizer.agg-phase-strategy", "ONE_PHASE");
    }

    private static List<Double> read(Job job, String... names) {
        return Stream.of(names)
                .flatMap(name -> StateGauges.readNumbers(job, name).stream())
                .map(Number::doubleValue)
                .toList();
    }
}
