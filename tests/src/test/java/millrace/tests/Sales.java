package millrace.tests;

import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;

/** A table and a few queries for the tests that are not about any one operator. */
final class Sales {
    static final String TABLE =
            """
            CREATE TABLE sales (id INT, k INT, name STRING, v BIGINT, ts TIMESTAMP(3),
              WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
            WITH ('connector' = 'generated', 'count' = '2500', 'distinct' = 'k:40,name:90,v:500',
              'rows-per-watermark' = '1100')""";

    static final String TOTALS =
            "SELECT k, COUNT(*) AS n, SUM(v + 1) AS total FROM sales GROUP BY k";

    /** An OVER aggregate whose frame is too long to be native, between operators that are. */
    static final String WITH_OVER =
            """
            SELECT k, MAX(so_far) FROM (
              SELECT k, SUM(v + 1) OVER (PARTITION BY name ORDER BY ts
                ROWS BETWEEN 5000000000000000000 PRECEDING AND CURRENT ROW) AS so_far FROM sales)
            GROUP BY k""";

    private Sales() {}

    static Session session(Engine engine) {
        return new Session(engine).setUp(TABLE);
    }
}
