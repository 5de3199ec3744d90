package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.StateGauges.read;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Cluster;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.StateGauges;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The operators of a slot share one budget, and state beyond it goes to disk. */
class MemoryBudgetTest {
    private static final long MEBIBYTE = 1 << 20;
    private static final int KEYS = 100_000;
    private static final int TEXT_SIZE = 400;

    /** A key of {@link #table} that comes twice gives one row, but only if its state was kept. */
    private static final String SEEN_TWICE =
            """
            SELECT k FROM %s GROUP BY k
            HAVING COUNT(*) = 2 AND MOD(k, 1000) + CHAR_LENGTH(MAX(text)) = 400""";

    private final Recording sink = new Recording();

    @ParameterizedTest
    @CsvSource({"hashmap, 0m, 0m, 16", "rocksdb, 0m, 0m, 16", "rocksdb, 40m, 8m, 24"})
    void stateOutgrowsTheBudget(String backend, String managed, String offHeap, long mebibytes)
            throws Exception {
        Map<String, String> memory =
                Map.of(
                        "taskmanager.memory.managed.size", managed,
                        "taskmanager.memory.task.off-heap.size", offHeap);
        try (Cluster cluster = new Cluster(1, 2, memory)) {
            Session session =
                    cluster.serve(gaugedSession())
                            .set("state.backend.type", backend)
                            .setUp(table("t", KEYS, 2));
            try (Job job = session.start(SEEN_TWICE.formatted("t"), sink)) {
                job.awaitEnd();

                long budget = mebibytes * MEBIBYTE;
                assertThat(sink.changes()).hasSize(KEYS / 1000);
                assertThat(read(job, "memoryBudget")).containsExactly(budget);
                assertThat(read(job, "memoryPeak").get(0))
                        .isBetween(budget / 2, budget * 115 / 100);
                assertThat(read(job, "spilledBytes").get(0)).isGreaterThan(budget);
                assertThat(read(job, "cacheMisses").get(0)).isPositive();
                assertThat(read(job, "cacheHits").get(0)).isPositive();
            }
        }
    }

    @Test
    void anOperatorWithoutInputMakesRoom() throws Exception {
        Session session =
                gaugedSession()
                        .set("millrace.memory-budget", "32m")
                        .setUp(table("early", 45_000, 1), table("late", 20_000, 1));
        Playback playback = session.holdAt(0);
        playback.holdAt("early", 1);
        String query = SEEN_TWICE.formatted("early") + " UNION ALL " + SEEN_TWICE.formatted("late");
        try (Job job = session.start(query, sink)) {
            job.awaitHeld(playback);
            job.await("all was counted", () -> read(job, "cacheHits").contains(45_000L));
            assertThat(read(job, "spilledBytes")).containsExactly(0L, 0L);
            int idle = read(job, "cacheHits").indexOf(45_000L);

            playback.holdAt(1);
            job.await("the idle operator spilled", () -> read(job, "spilledBytes").get(idle) > 0);
        }
    }

    private static Session gaugedSession() {
        return new Session(MILLRACE).set("pipeline.name", StateGauges.JOB_NAME);
    }

    private static String table(String name, int keys, int rounds) {
        StringData text = StringData.fromBytes("x".repeat(TEXT_SIZE).getBytes());
        return "CREATE TABLE %s (k INT, text STRING) WITH (%s)"
                .formatted(
                        name,
                        ProgrammedTable.options(
                                keys * rounds, index -> GenericRowData.of(index % keys, text)));
    }
}
