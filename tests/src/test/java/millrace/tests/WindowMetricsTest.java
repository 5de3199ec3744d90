package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Window operators have stock's metrics of late rows and of the watermark's latency. */
class WindowMetricsTest {
    private static final String TUMBLED =
            "TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND))";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, COUNT(*) FROM " + TUMBLED + " GROUP BY k, window_start, window_end",
                "SELECT k, COUNT(*) FROM t GROUP BY k, HOP(ts, INTERVAL '1' SECOND, INTERVAL '2' SECOND)",
                "SELECT k, window_end FROM TABLE(SESSION(TABLE t PARTITION BY k, DESCRIPTOR(ts),"
                        + " INTERVAL '0.1' SECOND))"
            })
    void countsAreStocks(String query) throws Exception {
        Map<String, Long> stock = metricsOf(STOCK, query);

        assertThat(stock.entrySet())
                .anyMatch(e -> e.getKey().endsWith("lateRecordsDroppedRate") && e.getValue() > 0);
        assertThat(metricsOf(MILLRACE, query)).isEqualTo(stock);
    }

    /** Its inputs race, so the counts differ from run to run. */
    @Test
    void aJoinHasStocksNames() throws Exception {
        String query =
                """
                SELECT a.k FROM (SELECT * FROM %1$s) a JOIN (SELECT * FROM %1$s) b
                ON a.k = b.k AND a.window_start = b.window_start AND a.window_end = b.window_end"""
                        .formatted(TUMBLED);

        assertThat(metricsOf(MILLRACE, query).keySet())
                .anyMatch(name -> name.endsWith("rightLateRecordsDroppedRate"))
                .isEqualTo(metricsOf(STOCK, query).keySet());
    }

    private static Map<String, Long> metricsOf(Engine engine, String query) throws Exception {
        Session session =
                new Session(engine)
                        .set("parallelism.default", 1)
                        .set("pipeline.name", RecordCounters.JOB_NAME)
                        .setUp(
                                """
                                CREATE TABLE t (k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
                                WITH ('connector' = 'generated', 'count' = '1000',
                                  'disorder-millis' = '4000', 'rows-per-watermark' = '20')""");
        try (Job job = session.start(query, new Recording())) {
            job.awaitEnd();
            return RecordCounters.take(job);
        }
    }
}
