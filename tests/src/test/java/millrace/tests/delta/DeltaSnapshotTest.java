package millrace.tests.delta;

import static millrace.tests.delta.DeltaTables.ddl;
import static millrace.tests.delta.DeltaTables.failure;
import static millrace.tests.delta.DeltaTables.read;
import static millrace.tests.delta.DeltaTables.sample;
import static millrace.tests.delta.DeltaTables.texts;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.columnar.ParquetScan;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Bounded reads of tables that others wrote. */
class DeltaSnapshotTest {
    private static final String IDS = "(id BIGINT)";
    private static final String SKIPPING =
            """
            (id BIGINT, part STRING, word STRING, small DECIMAL(6, 2), wide DECIMAL(30, 0), born DATE,
             plain TIMESTAMP(6), zoned TIMESTAMP_LTZ(6), flag BOOLEAN, gap INT)""";

    @TempDir Path directory;

    @ParameterizedTest
    @EnumSource
    void travelsInTime(Engine engine) throws Exception {
        Path table = sample("history", directory);
        Session session =
                new Session(engine)
                        .set("table.local-time-zone", "Asia/Tokyo")
                        .setUp(
                                ddl("latest", "(extra STRING, ID BIGINT)", table),
                                ddl("v0", IDS, table, "'scan.version' = '0'"),
                                ddl(
                                        "local_time",
                                        IDS,
                                        table,
                                        "'scan.timestamp' = '2020-01-04 20:59:59'"),
                                ddl("utc", IDS, table, "'scan.timestamp' = '2020-01-04T12:00:00Z'"),
                                ddl(
                                        "later",
                                        IDS,
                                        table,
                                        "'scan.timestamp' = '2030-01-01 00:00:00'"));
        String query =
                """
                SELECT CONCAT('latest ', COALESCE(extra, '-')), ID FROM latest
                UNION ALL SELECT 'v0', id FROM v0 UNION ALL SELECT 'local', id FROM local_time
                UNION ALL SELECT 'utc', id FROM utc UNION ALL SELECT 'later', -1 FROM later""";
        assertThat(texts(read(session, query)))
                .containsExactlyInAnyOrder(
                        "latest -, 0",
                        "latest x, 3",
                        "latest y, 5",
                        "v0, 0",
                        "local, 0",
                        "local, 1",
                        "utc, 0",
                        "utc, 1",
                        "utc, 3",
                        "later, -1",
                        "later, -1",
                        "later, -1");
    }

    @ParameterizedTest
    @EnumSource
    void followsColumnMapping(Engine engine) throws Exception {
        String schema = "(r ROW<y STRING, x INT>, `a part` STRING, l ARRAY<BIGINT>, id BIGINT)";
        Session session =
                new Session(engine)
                        .setUp(
                                ddl("by_name", schema, sample("mapped_name", directory)),
                                ddl("by_id", schema, sample("mapped_id", directory)));
        String query = "SELECT * FROM by_name WHERE `a part` = 'p' UNION ALL SELECT * FROM by_id";
        assertThat(texts(read(session, query)))
                .containsExactly("+I[five, 4], p, null, 1", "+I[five, 4], p, null, 1");
    }

    @ParameterizedTest
    @EnumSource
    void appliesDeletionVectorsToFilesThatAreSplit(Engine engine) throws Exception {
        Path table = sample("vectors", directory);
        Session session =
                new Session(engine)
                        .setUp(
                                ddl(
                                        "t",
                                        IDS,
                                        table,
                                        "'scan.split-size' = '4 kb'",
                                        "'scan.parallelism' = '2'"));
        long before = ParquetScan.filesRead();
        assertThat(texts(read(session, "SELECT id FROM t WHERE id > 1200")).stream().sorted())
                .containsExactlyElementsOf(
                        IntStream.range(1200, 6000)
                                .filter(id -> id % 3 != 0)
                                .mapToObj(String::valueOf)
                                .toList());
        assertThat(ParquetScan.filesRead() - before > 2).isEqualTo(engine.isNative());
    }

    @ParameterizedTest
    @EnumSource
    void readsFilesOfTypesThatWereWidened(Engine engine) throws Exception {
        Session session =
                new Session(engine)
                        .setUp(
                                ddl(
                                        "t",
                                        "(id DOUBLE, d TIMESTAMP(3))",
                                        sample("widened", directory)));
        assertThat(texts(session.run("SELECT * FROM t"))).containsExactly("7.0, 1970-01-02T00:00");
    }

    /** The files that a filter should skip are deleted, so reading one fails the job. */
    @ParameterizedTest
    @EnumSource
    void skipsFilesButNoRows(Engine engine) throws Exception {
        // A filter, the ids that pass it, and the files that may be read.
        List<String> cases =
                List.of(
                        "part = 'a b' | 0 1 | 0",
                        "part IS NULL OR part > 'b' | 10 11 20 21 | 1 2",
                        "part <> 'c' | 0 1 | 0",
                        "id IN (1, 20, 15) | 1 20 | 0 2",
                        "10 >= id AND id > 1 | 10 | 1",
                        "id > 10.5 AND word < 'x' | 11 | 0 1",
                        "word = '%s21' | 21 | 2".formatted("x".repeat(100)),
                        "small BETWEEN 2.75 AND 4 | 11 | 1",
                        "wide = CAST('100000000000000000011' AS DECIMAL(30, 0)) | 11 | 0 1 2",
                        "born < DATE '2020-01-02' | 0 1 | 0",
                        "plain > TIMESTAMP '2020-01-03 00:00:00.000400' | 21 | 2",
                        "zoned <= CAST('2020-01-01 09:00:00.000400' AS TIMESTAMP_LTZ(6)) | 0 | 0",
                        "flag | 10 11 | 0 1 2",
                        "gap IS NULL AND part IS NOT NULL AND id > 0 | 1 11 | 0 1",
                        "gap IS NOT NULL | 10 20 21 | 1 2");
        List<String> folders = List.of("part=a", "part=c", "part=_");
        Session session = new Session(engine).set("table.local-time-zone", "Asia/Tokyo");
        List<String> queries = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (String line : cases) {
            String[] parts = line.split(" \\| ");
            Path table = sample("skipping", directory);
            for (Path file : DeltaTables.filesEndingIn(".parquet", table)) {
                int number = folders.indexOf(table.relativize(file).toString().substring(0, 6));
                if (!parts[2].contains(String.valueOf(number))) {
                    Files.delete(file);
                }
            }
            int n = queries.size();
            session.setUp(ddl("t" + n, SKIPPING, table));
            queries.add("SELECT %d, id FROM t%1$d WHERE %s".formatted(n, parts[0]));
            Stream.of(parts[1].split(" ")).forEach(id -> expected.add(n + ", " + id));
        }
        assertThat(texts(read(session, String.join(" UNION ALL ", queries))))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void namesWhatIsWrongWithAFile(Engine engine) throws Exception {
        Path torn = sample("vectors", directory);
        Files.write(
                torn.resolve("b.parquet"), new byte[(int) Files.size(torn.resolve("b.parquet"))]);
        Path vacuumed = sample("vectors", directory);
        Files.delete(vacuumed.resolve("a.parquet"));
        Path noVector = sample("vectors", directory);
        Files.delete(DeltaTables.filesEndingIn(".bin", noVector).get(0));
        Session session =
                new Session(engine)
                        .setUp(
                                ddl("torn", IDS, torn),
                                ddl("vacuumed", IDS, vacuumed),
                                ddl("no_vector", IDS, noVector),
                                ddl(
                                        "has_null",
                                        "(gap INT NOT NULL)",
                                        sample("skipping", directory)));
        assertThat(failure(session, "SELECT * FROM torn"))
                .contains("b.parquet is not a Parquet file");
        assertThat(failure(session, "SELECT * FROM vacuumed")).contains("a.parquet does not exist");
        assertThat(failure(session, "SELECT * FROM no_vector"))
                .contains("deletion vector of", "b.parquet");
        assertThat(failure(session, "SELECT * FROM has_null"))
                .contains("NULL in gap, which is declared NOT NULL");
    }

    @Test
    void namesWhatIsWrongWithATable() throws Exception {
        Path history = sample("history", directory);
        assertRefused(IDS, directory.resolve("nothing"), "There is no Delta table at");
        assertRefused(IDS, sample("future", directory), "timeMachine");
        assertRefused("(id BYTES)", sample("variant", directory), "the table has `variant`");
        assertRefused("(id INT)", history, "id is declared as INT, but the table has BIGINT");
        assertRefused("(name STRING)", history, "no column name, only [id, extra]");
        assertRefused("(r ROW<z INT>)", sample("mapped_id", directory), "no column r.z");
        assertRefused("(extra STRING)", history, "no column extra", "'scan.version' = '1'");
        assertRefused(IDS, history, "version 9", "'scan.version' = '9'");
        assertRefused(
                IDS, history, "before the earliest", "'scan.timestamp' = '2019-01-01 00:00:00'");
        assertRefused(IDS, history, "'scan.timestamp' must be like", "'scan.timestamp' = 'noon'");
        assertRefused(IDS, history, "Unsupported options", "'versionAsOf' = '1'");
    }

    private static void assertRefused(String schema, Path table, String message, String... options)
            throws Exception {
        Session session = new Session(Engine.MILLRACE).setUp(ddl("t", schema, table, options));
        assertThat(failure(session, "SELECT * FROM t")).contains(message);
    }
}
