package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.TimestampData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Inputs on which stock Flink takes too long, so each query's one result is the number of rows. The
 * only watermark is the last, and a batch of over 4,096 rows would fail the job.
 */
@Tag("long")
class LargeInputTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                """
                SELECT COUNT(*) FROM SESSION(TABLE t PARTITION BY k, DESCRIPTOR(ts), INTERVAL '1' SECOND)
                GROUP BY k, window_start, window_end""",
                """
                SELECT id FROM SESSION(TABLE t PARTITION BY k, DESCRIPTOR(ts), INTERVAL '1' SECOND)
                WHERE ts + INTERVAL '1' SECOND = window_end""",
                "SELECT COUNT(DISTINCT id) FROM t GROUP BY k, SESSION(ts, INTERVAL '1' SECOND)",
                """
                SELECT n FROM (
                  SELECT COUNT(*) OVER (PARTITION BY k ORDER BY ts RANGE INTERVAL '9' DAY PRECEDING) AS n FROM t)
                WHERE n >= 10000000""",
                """
                SELECT t.id FROM t JOIN pair p ON t.k = p.k
                  AND t.ts BETWEEN p.ts - INTERVAL '9' DAY AND p.ts + INTERVAL '9' DAY
                WHERE t.id + p.id = 10000002""",
                """
                SELECT t.id
                FROM t JOIN pair p ON t.k = p.k JOIN pair q ON p.k = q.k AND t.id + p.id + q.id = 10000004""",
                """
                SELECT n FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES b.id AS n
                  PATTERN (a b) DEFINE b AS b.id = 10000000)"""
            })
    void oneKeyHasTenMillionRows(String query) throws Exception {
        assertThat(run(query, 10_000_000)).containsExactly("+I (10000000)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                """
                SELECT MAX(id) AS id FROM SESSION(TABLE t PARTITION BY id, DESCRIPTOR(ts), INTERVAL '1' SECOND)
                GROUP BY id, window_start, window_end""",
                """
                SELECT MAX(id) AS id FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '0.01' SECOND)
                GROUP BY k, window_start, window_end""",
                "SELECT MAX(id) AS id FROM t GROUP BY k, TUMBLE(ts, INTERVAL '0.01' SECOND)",
                """
                SELECT id FROM (
                  SELECT *, ROW_NUMBER() OVER (PARTITION BY id, window_start, window_end ORDER BY k) AS place
                  FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' DAY))
                WHERE place <= 2"""
            })
    void oneWatermarkClosesAMillionWindows(String windows) throws Exception {
        String query = "SELECT COUNT(*) FROM (%s) HAVING COUNT(id) >= 1000000".formatted(windows);
        assertThat(run(query, 1_000_000)).containsExactly("+U (1000000)");
    }

    private static List<String> run(String query, int rows) throws Exception {
        return Text.changes(
                new Session(MILLRACE)
                        .set("millrace.memory-budget", "4gb")
                        .set("table.optimizer.multi-join.enabled", true)
                        .setUp(table("t", rows), table("pair", 2))
                        .run(query));
    }

    /** Its ids count from 1, and its rows are 10 ms apart. */
    private static String table(String name, int rows) {
        String options =
                ProgrammedTable.options(
                        rows,
                        i ->
                                GenericRowData.of(
                                        7, i + 1L, TimestampData.fromEpochMillis(10L * (i + 1))));
        return """
                CREATE TABLE %s (k INT, id BIGINT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
                WITH (%s, 'rows-per-watermark' = '100000000')"""
                .formatted(name, options);
    }
}
