package millrace.tests;

import java.util.Arrays;
import java.util.Map;

/** The queries of the golden checkpoints, over StatefulQuery's table. Their texts never change. */
enum GoldenQuery {
    /** Its checkpoints are from a build that computed these functions in the JVM. */
    JVM_AGGREGATES(
            "jvm-aggregates",
            Map.of("parallelism.default", "1"),
            """
            WITH latest AS (
              SELECT * FROM (
                SELECT *, ROW_NUMBER() OVER (PARTITION BY v ORDER BY pt DESC) AS rn FROM events)
              WHERE rn = 1)
            SELECT 'insertions' AS op, MOD(k, 3) AS g, FIRST_VALUE(name), LAST_VALUE(price),
              LISTAGG(DISTINCT name), ARRAY_AGG(v), PERCENTILE(v, 0.4), COUNT(DISTINCT v),
              MAX(id), JSON_OBJECTAGG(KEY CAST(id AS STRING) VALUE v)
              FROM events GROUP BY MOD(k, 3)
            UNION ALL SELECT 'updates', MOD(k, 3), FIRST_VALUE(name), LAST_VALUE(price),
              LISTAGG(name, '|'), ARRAY_AGG(v), PERCENTILE(id, 0.4),
              COUNT(DISTINCT name) + COUNT(DISTINCT name) FILTER (WHERE id > 100), MIN(id),
              JSON_ARRAYAGG(name)
              FROM latest GROUP BY MOD(k, 3)"""),
    TIMED(
            "timed",
            Map.of("parallelism.default", "1"),
            """
            WITH versions AS (
              SELECT * FROM (
                SELECT id, name, ts, ROW_NUMBER() OVER (PARTITION BY name ORDER BY ts DESC) AS rn FROM events)
              WHERE rn = 1)
            SELECT 'session' AS op, k AS a, COUNT(DISTINCT name) AS b
              FROM SESSION(TABLE events PARTITION BY k, DESCRIPTOR(ts), INTERVAL '0.3' SECOND)
              GROUP BY k, window_start, window_end
            UNION ALL SELECT 'session rows', id, TIMESTAMPDIFF(SECOND, window_start, window_end)
              FROM SESSION(TABLE events PARTITION BY name, DESCRIPTOR(ts), INTERVAL '0.2' SECOND)
            UNION ALL SELECT 'group window', k, SUM(v)
              FROM events GROUP BY k, HOP(ts, INTERVAL '1' SECOND, INTERVAL '2' SECOND)
            UNION ALL SELECT 'window top-n', id, rn FROM (
              SELECT *, ROW_NUMBER() OVER (PARTITION BY name, window_start, window_end ORDER BY id) AS rn
              FROM TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' SECOND))
              WHERE rn <= 2
            UNION ALL SELECT 'interval join', l.id, r.id FROM events l JOIN events r
              ON l.k = r.k AND l.ts BETWEEN r.ts - INTERVAL '0.2' SECOND AND r.ts
            UNION ALL SELECT 'temporal join', e.id, v.id
              FROM events e JOIN versions FOR SYSTEM_TIME AS OF e.ts v ON e.name = v.name
            UNION ALL SELECT 'rows', id, SUM(v) OVER (PARTITION BY k ORDER BY ts ROWS 2 PRECEDING) FROM events
            UNION ALL SELECT 'range', id,
              COUNT(*) OVER (PARTITION BY k ORDER BY ts RANGE INTERVAL '1' SECOND PRECEDING) FROM events
            UNION ALL SELECT 'lag', id, LAG(v) OVER (PARTITION BY name ORDER BY ts) FROM events
            UNION ALL SELECT 'match', first_id, n FROM events MATCH_RECOGNIZE (
              PARTITION BY name ORDER BY ts MEASURES FIRST(low.id) AS first_id, COUNT(low.id) AS n
              PATTERN (low+ high) DEFINE low AS MOD(low.id, 3) > 0, high AS MOD(high.id, 3) = 0)"""),
    MINI_BATCH(
            "mini-batch",
            Map.of(
                    "table.exec.mini-batch.enabled", "true",
                    "table.exec.mini-batch.allow-latency", "1 s",
                    "table.exec.mini-batch.size", "40",
                    "table.optimizer.distinct-agg.split.enabled", "true",
                    "table.optimizer.multi-join.enabled", "true"),
            """
            SELECT 'split' AS op, k AS a, COUNT(DISTINCT name) AS b FROM events GROUP BY k
            UNION ALL SELECT 'multi-way join', a.id, b.v + c.k
              FROM events a JOIN events b ON a.id = b.id JOIN events c ON b.id = c.id"""),
    STATEFUL("", Map.of(), StatefulQuery.SQL);

    private final String suffix;
    final Map<String, String> options;
    final String sql;

    GoldenQuery(String suffix, Map<String, String> options, String sql) {
        this.suffix = suffix;
        this.options = options;
        this.sql = sql;
    }

    static GoldenQuery ofFolder(String name) {
        return Arrays.stream(values())
                .filter(query -> name.endsWith(query.suffix))
                .findFirst()
                .orElseThrow();
    }
}
