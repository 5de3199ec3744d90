package millrace.tests;

import java.util.ArrayList;
import java.util.List;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;

/**
 * One query that holds every native stateful operator. Its final table does not depend on the
 * parallelism. The golden checkpoint was taken from this very text, so extend it by a second query.
 */
final class StatefulQuery {
    static final String TABLE =
            """
            CREATE TABLE events (id INT, k INT, name STRING, v INT, price DECIMAL(38, 2),
              ts TIMESTAMP(3), pt AS PROCTIME(), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
            WITH ('connector' = 'generated', 'count' = '300', 'distinct' = 'k:20,name:8,v:30',
              'disorder-millis' = '900', 'rows-per-watermark' = '20')""";

    static final String SQL =
            """
            WITH totals AS (
              SELECT k, COUNT(DISTINCT name) AS names, SUM(price) AS total FROM events GROUP BY k),
            latest AS (
              SELECT * FROM (
                SELECT *, ROW_NUMBER() OVER (PARTITION BY v ORDER BY pt DESC) AS rn FROM events)
              WHERE rn = 1)
            SELECT 'aggregate' AS op, names AS a, COUNT(*) AS b, MAX(total) AS c
              FROM totals GROUP BY names
            UNION ALL SELECT 'join', l.id, t.names, t.total
              FROM latest l FULL JOIN totals t ON l.k = t.k
            UNION ALL SELECT 'keyless join', l.v, r.k, r.price
              FROM events l JOIN events r ON l.id = r.id + 150
            UNION ALL SELECT 'top-n', id, rn, price FROM (
              SELECT *, ROW_NUMBER() OVER (PARTITION BY name ORDER BY v DESC) AS rn FROM events)
              WHERE rn <= 3
            UNION ALL SELECT 'deduplicate', k, id, price FROM (
              SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts) AS rn FROM events)
              WHERE rn = 1
            UNION ALL SELECT 'tumble', k, COUNT(*), SUM(price)
              FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' SECOND))
              GROUP BY k, window_start, window_end
            UNION ALL SELECT 'hop', k, COUNT(v), MIN(price)
              FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '3' SECOND))
              GROUP BY k, window_start, window_end""";

    private static List<String> stockChanges;

    private StatefulQuery() {}

    static Session session(Engine engine, int parallelism) {
        return new Session(engine).set("parallelism.default", parallelism).setUp(TABLE);
    }

    /** The changes before a snapshot, and those of a job that restores it, make stock's table. */
    static void assertGoesOn(Recording before, String snapshot, Session session) throws Exception {
        List<String> changes = new ArrayList<>(Text.changes(before));
        changes.addAll(Text.changes(Snapshot.resume(snapshot, session, SQL)));
        Comparison.FINAL.assertSame(unbrokenRun(), changes);
    }

    private static synchronized List<String> unbrokenRun() throws Exception {
        if (stockChanges == null) {
            stockChanges = Text.changes(session(Engine.STOCK, 2).run(SQL));
        }
        return stockChanges;
    }
}
