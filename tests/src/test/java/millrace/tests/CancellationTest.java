package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;

/** A cancelled task leaves native code, even in a long call that emits nothing. */
public class CancellationTest {
    private static final long ROWS = 1_000;
    private static final AtomicLong PAIRS = new AtomicLong();

    @Test
    void aJoinStopsAmidItsPairs() throws Exception {
        Session session = new Session(MILLRACE).set("millrace.batch-size", 16);
        session.tables().createTemporarySystemFunction("never", Never.class);
        session.setUp(
                """
                CREATE TABLE events (id BIGINT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
                WITH ('connector' = 'generated', 'count' = '%d')"""
                        .formatted(ROWS));
        String query =
                """
                WITH ids AS (
                  SELECT id, window_start, window_end
                  FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' DAY))
                  GROUP BY id, window_start, window_end)
                SELECT a.id, b.id FROM ids a JOIN ids b
                ON a.window_start = b.window_start AND a.window_end = b.window_end
                  AND never(a.id, b.id)""";

        try (Job job = session.start(query, new Recording())) {
            assertThat(job.nativeOperators()).anyMatch(name -> name.contains("WindowJoin"));
            job.await("the join began", () -> PAIRS.get() > 0);
        }

        assertThat(PAIRS.get()).isLessThan(ROWS * ROWS / 10);
    }

    /** Holds the first pair until Flink cancels the task, and swallows that interrupt. */
    public static final class Never extends ScalarFunction {
        public boolean eval(Long left, Long right) {
            if (PAIRS.getAndIncrement() == 0) {
                try {
                    new CountDownLatch(1).await();
                } catch (InterruptedException cancelled) {
                    return false;
                }
            }
            return false;
        }
    }
}
