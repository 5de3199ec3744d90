package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.call;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.AllMetrics;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.metrics.Metric;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Flink's reporters and its web UI are shown of a native job. */
class MetricsTest {
    private static final String TABLES =
            """
            CREATE TABLE t (id INT, k INT, v BIGINT, ts TIMESTAMP(3), pt AS PROCTIME(),
              WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
            WITH ('connector' = 'generated', 'count' = '200', 'distinct' = 'k:20,v:50');
            CREATE TABLE upserts (k INT PRIMARY KEY NOT ENFORCED, v INT)
            WITH ('connector' = 'generated', 'count' = '200', 'retractions' = 'true');
            CREATE TABLE cached (k INT, n INT) WITH ('connector' = 'counting', 'mode' = 'CACHED');
            CREATE VIEW w AS SELECT * FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '2' SECOND));
            CREATE VIEW latest AS SELECT k, v, ts FROM (
              SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) AS rn FROM t) WHERE rn = 1;
            CREATE VIEW counts AS SELECT k, COUNT(*) AS n FROM t GROUP BY k""";

    private static final String BUNDLED =
            """
            SELECT k, COUNT(DISTINCT v), SUM(v) FROM t GROUP BY k;
            SELECT k, SUM(v) FROM t GROUP BY ROLLUP (k);
            SELECT * FROM counts a JOIN counts b ON a.n = b.k;
            SELECT * FROM upserts;
            SELECT * FROM latest""";

    private static final String OTHERS =
            """
            SELECT k, e FROM t CROSS JOIN UNNEST(ARRAY[v, id]) AS u(e);
            SELECT k, COUNT(*) FROM w GROUP BY k, window_start, window_end;
            SELECT k, COUNT(*) FROM TABLE(SESSION(TABLE t PARTITION BY k, DESCRIPTOR(ts),
              INTERVAL '1' SECOND)) GROUP BY k, window_start, window_end;
            SELECT k, COUNT(*) FROM t GROUP BY k, TUMBLE(ts, INTERVAL '1' SECOND);
            SELECT id FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end
              ORDER BY v) AS rn FROM w) WHERE rn < 3;
            SELECT id FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end
              ORDER BY ts) AS rn FROM w) WHERE rn = 1;
            SELECT a.id FROM w a JOIN w b
              ON a.window_start = b.window_start AND a.window_end = b.window_end AND a.k = b.v;
            SELECT SUM(v) OVER (PARTITION BY k ORDER BY ts ROWS 2 PRECEDING) FROM t;
            SELECT SUM(v) OVER (PARTITION BY k ORDER BY ts RANGE INTERVAL '1' SECOND PRECEDING) FROM t;
            SELECT SUM(v) OVER (PARTITION BY k ORDER BY ts) FROM t;
            SELECT SUM(v) OVER (PARTITION BY k ORDER BY pt) FROM t;
            SELECT SUM(v) OVER (PARTITION BY k ORDER BY id) FROM t;
            SELECT a.id FROM t a JOIN t b ON a.k = b.k AND a.ts BETWEEN b.ts AND b.ts + INTERVAL '1' SECOND;
            SELECT id, l.v FROM t JOIN latest FOR SYSTEM_TIME AS OF t.ts AS l ON t.k = l.k;
            SELECT id FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) AS rn FROM t) WHERE rn < 3;
            SELECT k FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY n) AS rn FROM counts) WHERE rn < 3;
            SELECT * FROM counts ORDER BY n DESC LIMIT 3;
            SELECT id FROM t LIMIT 3;
            SELECT id FROM t ORDER BY ts;
            SELECT id FROM t ORDER BY v;
            SELECT id, n FROM t JOIN cached FOR SYSTEM_TIME AS OF t.pt AS c ON t.k = c.k;
            SELECT * FROM smallest;
            SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES B.id AS id
              PATTERN (A B) DEFINE B AS B.v > A.v)""";

    @Test
    @Tag("long")
    void everyOperatorHasTheMetricsOfFlinks() throws Exception {
        assertThat(assertSameMetrics(BUNDLED + ";" + OTHERS, Map.of()))
                .contains("ChangelogNormalize", "SinkMaterializer", "LookupJoin", "Sort")
                .contains("GroupTableAggregate");
    }

    @Test
    @Tag("long")
    void soHasTheMultiWayJoin() throws Exception {
        String query = "SELECT a.id FROM t a JOIN t b ON a.k = b.k JOIN counts c ON a.k = c.k";
        assertThat(assertSameMetrics(query, Map.of("table.optimizer.multi-join.enabled", "true")))
                .contains("MultiJoin");
    }

    @Test
    void soHaveThoseOfMiniBatch() throws Exception {
        assertSameMetrics(
                BUNDLED,
                Map.of(
                        "table.exec.mini-batch.enabled", "true",
                        "table.exec.mini-batch.allow-latency", "1 s",
                        "table.exec.mini-batch.size", "100",
                        "table.optimizer.distinct-agg.split.enabled", "true"));
    }

    @Test
    void anOperatorTellsOfItsBatchesItsEdgesAndTheJvm() throws Exception {
        Session session = session(MILLRACE, Map.of("millrace.disabled-functions", "ABS"));
        try (Job job = session.start("SELECT ABS(v) FROM t WHERE id >= 50", new Recording())) {
            job.awaitEnd();
            SortedMap<String, Metric> metrics = AllMetrics.take(job);

            assertThat(count(metrics, "Calc millrace.rowEdgeIn")).isEqualTo(200);
            assertThat(count(metrics, "Calc millrace.rowEdgeOut"))
                    .isPositive()
                    .isEqualTo(count(metrics, "Calc numRecordsOut"));
            assertThat(count(metrics, "Calc millrace.rowEdgeOutNanos")).isPositive();
            assertThat(count(metrics, "Calc millrace.jvmCallNanos")).isPositive();
            Histogram sizes = (Histogram) metrics.get("Calc millrace.batchSize");
            assertThat(sizes.getStatistics().getMax()).isBetween(1L, 200L);
            assertThat(job.jobGraph().getVerticesAsArray()[0].getOperatorPrettyName())
                    .containsPattern("\\[Millrace] \\[\\d+]:Calc")
                    .doesNotContainPattern("\\[Millrace] \\[\\d+]:TableSourceScan");
        }
    }

    private static long count(Map<String, Metric> metrics, String name) {
        assertThat(metrics).containsKey(name);
        return ((Counter) metrics.get(name)).getCount();
    }

    /** Returns the names of the operators. */
    private static List<String> assertSameMetrics(String queries, Map<String, String> options)
            throws Exception {
        List<String> stock = metricsOf(STOCK, queries, options);
        assertThat(stock).anyMatch(name -> name.contains("Aggregate "));
        assertThat(metricsOf(MILLRACE, queries, options))
                .filteredOn(name -> !name.contains(" millrace."))
                .containsExactlyInAnyOrderElementsOf(stock);
        return stock.stream().map(name -> name.split(" ")[0]).distinct().toList();
    }

    private static List<String> metricsOf(
            Engine engine, String queries, Map<String, String> options) throws Exception {
        Session session = session(engine, options).set("millrace.fallback", "fail");
        StatementSet statements = session.tables().createStatementSet();
        for (String query : queries.split(";")) {
            statements.addInsert(new Recording().descriptor(), session.tables().sqlQuery(query));
        }
        statements.addInsertSql("INSERT INTO by_count SELECT n, k FROM counts");
        statements.execute();
        try (Job job = Job.justSubmitted().assertRunsOn(engine)) {
            job.awaitEnd();
            return AllMetrics.take(job).entrySet().stream()
                    .map(metric -> metric.getKey() + " " + metric.getValue().getMetricType())
                    .toList();
        }
    }

    private static Session session(Engine engine, Map<String, String> options) {
        Session session =
                new Session(engine)
                        .set(options)
                        .set("pipeline.name", AllMetrics.JOB_NAME)
                        .set("table.exec.source.cdc-events-duplicate", true)
                        .set("__table.exec.sort.non-temporal.enabled__", true)
                        .setUp(TABLES.split(";"))
                        .setUp(
                                "CREATE TABLE by_count (n BIGINT PRIMARY KEY NOT ENFORCED, k INT) WITH (%s)"
                                        .formatted(new Recording().options()));
        Table smallest =
                session.tables()
                        .from("t")
                        .groupBy($("k"))
                        .flatAggregate(
                                call(TableAggregateTest.TwoSmallest.class, $("id")).as("v", "n"))
                        .select($("k"), $("v"));
        session.tables().createTemporaryView("smallest", smallest);
        return session;
    }
}
