package millrace.tests.files;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The filesystem sink writes stock's bytes into stock's folders. */
class CsvSinkTest {
    private static final String SCALARS =
            """
            (id INT, b BOOLEAN, i8 TINYINT, i16 SMALLINT, i64 BIGINT, narrow DECIMAL(5, 2),
            wide DECIMAL(38, 10), s STRING, padded STRING, dt DATE, t TIME(3), ts TIMESTAMP(3),
            ts9 TIMESTAMP(9), ltz TIMESTAMP_LTZ(6), f FLOAT, d DOUBLE, v BYTES,
            money ARRAY<DECIMAL(5, 2)>, r ROW<x INT, s STRING>)
            """;

    /** The LIKE drops halves of surrogate pairs, at which Flink's encoder fails. */
    private static final String SELECT_SCALARS =
            """
            SELECT id, b, i8, i16, i64, narrow, wide, s, CONCAT('#-', REPEAT('x', MOD(id, 26)), c),
            dt, t, ts, ts9, ltz, f, d, CAST(s AS BYTES), ARRAY[narrow, narrow], ROW(id, s)
            FROM json_in WHERE id > 0 AND s NOT LIKE '%?%'
            """;

    @TempDir Path directory;

    private final Map<Engine, Map<String, Long>> counters = new EnumMap<>(Engine.class);

    private boolean chained = true;

    @BeforeEach
    void writeInput() throws Exception {
        Files.write(directory.resolve("in"), new JsonSamples("SQL").lines(2000));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ", 'csv.field-delimiter' = '\\t', 'csv.escape-character' = 'a',"
                        + " 'csv.write-bigdecimal-in-scientific-notation' = 'false'",
                ", 'csv.field-delimiter' = '|', 'csv.quote-character' = '1', 'csv.null-literal' = 'é|'",
                ", 'csv.field-delimiter' = '-', 'csv.disable-quote-character' = 'true'"
            })
    void everyTypeAndOption(String options) throws Exception {
        assertSameFiles(SCALARS, options, SELECT_SCALARS);
    }

    @Test
    void aSingleColumnOfNullsAndEmptyTexts() throws Exception {
        assertSameFiles("(s STRING)", "", "SELECT SUBSTRING(c, 1, MOD(id, 2)) FROM json_in");
    }

    /** Only some rows have these, so Flink's writer and ours take turns in one file. */
    @Test
    void valuesThatOnlyFlinkWrites() throws Exception {
        assertSameFiles(
                "(id INT, dt DATE)",
                "",
                "SELECT id, TIMESTAMPADD(YEAR, 100, dt) FROM json_in WHERE id > 0");
    }

    /** NULL and '' share a folder. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void partitionsWithSuccessFilesAndStocksCounters(boolean chained) throws Exception {
        this.chained = chained;
        assertSameFiles(
                "(p STRING, id INT, b BOOLEAN, ts TIMESTAMP(3)) PARTITIONED BY (b, p)",
                ", 'sink.partition-commit.policy.kind' = 'success-file'",
                "SELECT SUBSTRING('a/é :', 1, MOD(i8, 6)), id, b, ts FROM json_in WHERE id > 0");
        assertThat(counters.get(MILLRACE)).isEqualTo(counters.get(STOCK));
    }

    @Test
    void aFileEndsWithTheLineThatMakesItTooLarge() throws Exception {
        int limit = 1000;
        String table = "(id INT, ts TIMESTAMP(3), i64 BIGINT)";
        String query = "SELECT id, ts, i64 FROM json_in WHERE id > 0";
        String options = ", 'sink.rolling-policy.file-size' = '%d b'".formatted(limit);

        List<String> parts = write(MILLRACE, table, options, query).get("");

        assertThat(String.join("", parts))
                .isEqualTo(String.join("", write(STOCK, table, options, query).get("")));
        assertThat(parts.subList(0, parts.size() - 1))
                .isNotEmpty()
                .allSatisfy(
                        part -> {
                            assertThat(part).endsWith("\n").hasSizeGreaterThan(limit);
                            assertThat(part.lastIndexOf('\n', part.length() - 2)).isLessThan(limit);
                        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "(v INT) | , 'csv.field-delimiter' = '\\n' | id + 1 | line break",
                "(v ARRAY<INT>, w INT) PARTITIONED BY (v) | , 'sink.parallelism' = '1' | ARRAY[id], id | ARRAY<INT>"
            })
    void whatIsNotEncodedNativelyIsARowEdge(
            String table, String options, String value, String reason) {
        String insert = "INSERT INTO csv_out SELECT " + value + " FROM json_in";
        assertThat(session(MILLRACE, table, options).explain(insert).rowEdges())
                .anyMatch(edge -> edge.contains("csv_out") && edge.contains(reason));
    }

    private void assertSameFiles(String table, String options, String query) throws Exception {
        Comparison.CHANGELOG.assertSame(
                lines(write(STOCK, table, options, query)),
                lines(write(MILLRACE, table, options, query)));
    }

    private static List<String> lines(Map<String, List<String>> parts) {
        return List.of(parts.toString().split("\n", -1));
    }

    private Map<String, List<String>> write(
            Engine engine, String table, String options, String query) throws Exception {
        Session session = session(engine, table, options);
        try (Job job = FileTables.startInsert(session, "INSERT INTO csv_out " + query)) {
            job.awaitEnd();
            counters.put(engine, RecordCounters.take(job));
        }
        return FileTables.partsByFolder(directory.resolve(engine.name()));
    }

    private Session session(Engine engine, String table, String options) {
        return new Session(engine)
                .set("pipeline.name", RecordCounters.JOB_NAME)
                .set("pipeline.operator-chaining.enabled", chained)
                .setUp(
                        FileTables.jsonSource(
                                JsonSamples.COLUMNS,
                                directory.resolve("in"),
                                ", 'json.ignore-parse-errors' = 'true'"),
                        FileTables.csvSink(table, directory.resolve(engine.name()), options));
    }
}
