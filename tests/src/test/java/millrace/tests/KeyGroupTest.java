package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;

import java.util.List;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each key reaches the subtask that it reaches on stock Flink, so its state has the same address.
 */
class KeyGroupTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a BIGINT",
                "a STRING",
                "a BOOLEAN, b TINYINT, c SMALLINT, d INT, e FLOAT, f DOUBLE, g BYTES",
                "a DECIMAL(18, 2), b DECIMAL(38, 2), c STRING",
                "a DATE, b TIME, c TIMESTAMP(3), d TIMESTAMP(9), e TIMESTAMP_LTZ(6)",
                "a ARRAY<DOUBLE>, b ARRAY<TIMESTAMP(9)>, c MAP<STRING, INT>, d MULTISET<INT>",
                "a ROW<x DECIMAL(38, 0), y TIMESTAMP(9), z ARRAY<ROW<s STRING>>>, b VARIANT"
            })
    void keysOf(String columns) throws Exception {
        Comparison.BAG.assertSame(
                changesBySubtask(STOCK, columns), changesBySubtask(MILLRACE, columns));
    }

    /** The Calc in front makes the rows of the exchange native ones. */
    private static List<String> changesBySubtask(Engine engine, String columns) throws Exception {
        String key = columns.replaceAll("<.*?>+|\\(.*?\\)", "").replaceAll(" [A-Z_]+", "");
        return new Session(engine)
                        .set("parallelism.default", 5)
                        .setUp(
                                """
                                CREATE TABLE t (id INT, %s)
                                WITH ('connector' = 'generated', 'count' = '150', 'extremes' = 'true')"""
                                        .formatted(columns))
                        .run("SELECT %s, COUNT(*) FROM t WHERE id > 1 GROUP BY %1$s".formatted(key))
                        .changes()
                        .stream()
                        .map(change -> Text.change(change.row().get()) + " on " + change.subtask())
                        .toList();
    }
}
