package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import millrace.tests.cases.Udfs;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A bad row in the middle of a batch fails the job with stock's exception class, after the same
 * rows. Each job is one chain: a failure would drop the rows in a network buffer at random.
 */
class FailureTest {
    private static final int ROWS = 3000;
    private static final int BAD_ROW = 1500;
    private static final String NOT_NULL_ENFORCER = "table.exec.sink.not-null-enforcer";
    private static final String LENGTH_ENFORCER = "table.exec.sink.type-length-enforcer";

    /** Nothing before the sink holds a source's values to their declared lengths. */
    private static final String TABLE =
            """
            CREATE TABLE t (id INT, n INT, txt STRING, short_text VARCHAR(4), four_chars CHAR(4),
              short_bytes VARBINARY(2), two_bytes BINARY(2)) WITH (%s)""";

    /** The class of the root cause is null for a job that succeeded. */
    private record Outcome(List<String> changes, String rootCauseClass) {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 100 / n, txt FROM t",
                "SELECT id, txt FROM t WHERE MOD(100, n) >= 0",
                "SELECT CAST(1.5 / n AS INT), txt FROM t",
                "SELECT CAST(txt AS INT), txt FROM t",
                "SELECT inverse(n), txt FROM t",
                // The later column fails on the earlier row, and the reverse.
                "SELECT 100 / (id - 1510), CAST(CAST(txt AS INT) AS STRING) FROM t",
                "SELECT inverse(n), CAST(100 / (id - 1490) AS STRING) FROM t",
                "SELECT 100 / (id - 1510), CAST(inverse(n) AS STRING) FROM t",
                // A projection fails before the filter does.
                "SELECT CAST(txt AS INT), txt FROM t WHERE 100 / (id - 1510) < 1000"
            })
    void anExpressionFails(String query) throws Exception {
        assertFailsAsStock(FailureTest::row, "a INT, b STRING", query, Map.of());
    }

    @Test
    void theSourceFails() throws Exception {
        IntFunction<RowData> throwing =
                index -> {
                    if (index == BAD_ROW) {
                        throw new UnsupportedOperationException("the source is broken");
                    }
                    return row(index);
                };
        assertFailsAsStock(throwing, "a INT, b STRING", "SELECT id + 1, txt FROM t", Map.of());
    }

    @Test
    void aNullReachesANotNullColumn() throws Exception {
        assertFailsAsStock(
                FailureTest::row,
                "a INT NOT NULL, b STRING",
                "SELECT NULLIF(n, 0), txt FROM t",
                Map.of());
    }

    @Test
    void theSinkRejectsARowBeforeAnExpressionFails() throws Exception {
        assertFailsAsStock(
                FailureTest::row,
                "a INT NOT NULL, b INT",
                "SELECT NULLIF(n, 0), 100 / (id - 1510) FROM t",
                Map.of());
    }

    @Test
    void aValueIsTooLong() throws Exception {
        assertFailsAsStock(
                FailureTest::row,
                "a INT, b VARCHAR(4)",
                "SELECT id + 1, short_text FROM t",
                Map.of(LENGTH_ENFORCER, "ERROR"));
    }

    @ParameterizedTest
    @CsvSource({"DROP, IGNORE", "DROP, TRIM_PAD"})
    void theSinkDropsTrimsAndPads(String notNull, String length) throws Exception {
        String columns = "a INT NOT NULL, b VARCHAR(4), c CHAR(4), d VARBINARY(2), e BINARY(2)";
        String query =
                "SELECT NULLIF(MOD(id, 9), 0), short_text, four_chars, short_bytes, two_bytes FROM t";
        Map<String, String> options = Map.of(NOT_NULL_ENFORCER, notNull, LENGTH_ENFORCER, length);
        Outcome stock = run(STOCK, FailureTest::row, columns, query, options);

        assertThat(stock.rootCauseClass).isNull();
        assertSame(stock, run(MILLRACE, FailureTest::row, columns, query, options));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "SELECT * FROM t; true",
                "SELECT * FROM t WHERE id IS DISTINCT FROM 1; true",
                "SELECT * FROM t LIMIT 10; false",
                "SELECT * FROM (SELECT * FROM t LIMIT 10) WHERE id IS DISTINCT FROM 1; false"
            })
    void aNullHasALengthOnlyInABinaryRow(String query, boolean fails) throws Exception {
        IntFunction<RowData> rows = index -> index == 5 ? new GenericRowData(7) : row(index);
        String columns =
                "a INT, b INT, c STRING, d VARCHAR(4), e CHAR(4), f VARBINARY(2), g BINARY(2)";
        Map<String, String> options = Map.of(LENGTH_ENFORCER, "TRIM_PAD");
        Outcome stock = run(STOCK, rows, columns, query, options);

        assertThat(stock.rootCauseClass != null).isEqualTo(fails);
        assertSame(stock, run(MILLRACE, rows, columns, query, options));
    }

    private static RowData row(int index) {
        boolean bad = index == BAD_ROW;
        StringData text = StringData.fromString(bad ? "not a number" : "" + index);
        return GenericRowData.of(
                index,
                bad ? 0 : index + 1,
                text,
                text,
                StringData.fromString("é😀" + index),
                text.toBytes(),
                text.toBytes());
    }

    private static void assertFailsAsStock(
            IntFunction<RowData> rows,
            String sinkColumns,
            String query,
            Map<String, String> options)
            throws Exception {
        Outcome stock = run(STOCK, rows, sinkColumns, query, options);

        assertThat(stock.rootCauseClass).isNotNull();
        assertThat(stock.changes).hasSizeBetween(BAD_ROW - 10, BAD_ROW);
        assertSame(stock, run(MILLRACE, rows, sinkColumns, query, options));
    }

    private static void assertSame(Outcome stock, Outcome actual) {
        assertThat(actual.rootCauseClass).isEqualTo(stock.rootCauseClass);
        Comparison.CHANGELOG.assertSame(stock.changes, actual.changes);
    }

    private static Outcome run(
            Engine engine,
            IntFunction<RowData> rows,
            String sinkColumns,
            String query,
            Map<String, String> options)
            throws Exception {
        Recording sink = new Recording();
        new Session(engine, options)
                .setUp(
                        "CREATE TEMPORARY FUNCTION inverse AS '%s'"
                                .formatted(Udfs.Inverse.class.getName()),
                        TABLE.formatted(ProgrammedTable.options(ROWS, rows)),
                        "CREATE TABLE sink (%s) WITH (%s)".formatted(sinkColumns, sink.options()),
                        "INSERT INTO sink " + query);
        try (Job job = Job.justSubmitted().assertRunsOn(engine)) {
            String rootCauseClass =
                    job.awaitFailure()
                            .map(error -> Text.rootCause(error).split(":")[0])
                            .orElse(null);
            return new Outcome(Text.changes(sink), rootCauseClass);
        }
    }
}
