package millrace.tests.files;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import millrace.tests.lake.Python;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is pushed into a source of Parquet gives stock's rows. pyarrow writes the files. */
class ParquetSourceTest {
    private static final int ROWS = 5000;
    private static final String COLUMNS =
            """
            id INT, small SMALLINT, s STRING, digits STRING, money DECIMAL(10, 2), d DOUBLE, dt DATE,
            ts TIMESTAMP(3), r ROW<x BIGINT, y STRING>, sparse INT, absent STRING""";

    @TempDir static Path directory;

    private final Map<Engine, Map<String, Long>> counters = new EnumMap<>(Engine.class);

    /** Row groups have 500 rows, in which most columns ascend. */
    @BeforeAll
    static void writeFiles() throws Exception {
        Python.run(
                """
                import datetime, decimal, os, pyarrow as pa, pyarrow.parquet as pq
                ids = range(int(args[1]))
                start = datetime.datetime(2024, 1, 1)
                table = pa.table({
                    "unused": [[i] for i in ids],
                    "id": pa.array(ids, pa.int32()),
                    "small": pa.array([i // 100 for i in ids], pa.int16()),
                    "s": [chr(97 + i // 500) * (1 + i // 500) for i in ids],
                    "digits": ["x" if i == 7 else str(i) for i in ids],
                    "money": pa.array([decimal.Decimal(i) / 4 for i in ids], pa.decimal128(10, 2)),
                    "d": [float("nan") if i == 9 else i - 100.0 for i in ids],
                    "dt": [start.date() + datetime.timedelta(i) for i in ids],
                    "ts": pa.array([start + datetime.timedelta(seconds=i) for i in ids], pa.timestamp("ms")),
                    "r": [{"x": i, "y": str(i)} if i % 7 else None for i in ids],
                    "sparse": pa.array([i if i // 500 == 3 else None for i in ids], pa.int32()),
                })
                for name in ["one/file", "parts/p=a%2Fb/n=1/file.split", "parts/p=c/n=2/file"]:
                    os.makedirs(os.path.dirname(f"{args[0]}/{name}"))
                    pq.write_table(table, f"{args[0]}/{name}", row_group_size=500, use_dictionary=["s", "small", "dt"])
                """,
                directory, ROWS);
    }

    @Test
    void partitionsMetadataAndSomeNestedFieldsOfFilesInManySplits() throws Exception {
        String table =
                """
                (p STRING, name STRING METADATA FROM 'file.name', %s, n INT,
                size BIGINT METADATA FROM 'file.size', path STRING METADATA FROM 'file.path',
                changed TIMESTAMP_LTZ(3) METADATA FROM 'file.modification-time')
                PARTITIONED BY (p, n)"""
                        .formatted(COLUMNS);
        String query =
                "SELECT size, r.y, n, absent, path, id + 1, p, name, changed FROM parquet_in";

        assertSame(Comparison.BAG, "parts", table, query);

        assertThat(counters.get(MILLRACE)).isEqualTo(counters.get(STOCK));
        assertThat(rowsRead(MILLRACE)).isEqualTo(2 * ROWS);
    }

    @Tag("long")
    @Test
    void noColumnAtAll() throws Exception {
        assertSame("SELECT COUNT(*) FROM parquet_in");
    }

    @Test
    void rowGroupsAreSkipped() throws Exception {
        assertRowsRead(
                "(id < 10 OR CAST(id AS BIGINT) = 4900 OR s IN ('c', 'ccc', 'eeeee'))"
                        + " AND MOD(id, 2) = 0",
                2000);
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    id BETWEEN 499 AND 500                        | 1000
                    4500 <= id                                    | 500
                    NOT (id > 499)                                | 500
                    s <> 'a'                                      | 4500
                    s > 'iiiiiiiii'                               | 500
                    money <= 125                                  | 1000
                    dt > DATE '2037-01-01'                        | 500
                    ts < TIMESTAMP '2024-01-01 00:00:10'          | 500
                    r.x = 1200                                    | 500
                    sparse IS NOT NULL                            | 500
                    sparse IS NULL                                | 4500
                    sparse <> 1600 OR id = 1                      | 1000
                    absent = 'a' OR id = 1                        | 500
                    id = 1 AND digits LIKE '%1'                   | 500
                    small = 49                                    | 5000
                    id < 3000000000                               | 5000
                    id < 0.5                                      | 5000
                    money < 0.251                                 | 5000
                    NOT (d < 4000)                                | 5000
                    id = 1 OR digits LIKE '%99'                   | 5000
                    id = 4000 AND TRY_CAST(digits AS INT) > 0     | 5000
                    """)
    void eachKindOfFilter(String condition, int rows) throws Exception {
        assertRowsRead(condition, rows);
    }

    /** Flink waits 30 s for its reader of Parquet when a job ends in mid-file. */
    @Tag("long")
    @Test
    void aConditionFailsInARowGroupThatAnotherRulesOut() throws Exception {
        String query = "SELECT id FROM parquet_in WHERE CAST(digits AS INT) > 0 AND id = 4000";

        assertThat(failure(MILLRACE, query)).isEqualTo(failure(STOCK, query));
    }

    @Test
    void rowsThatAFilterDropsStillMoveTheWatermark() throws Exception {
        assertSame(
                Comparison.BAG,
                "one",
                "(" + COLUMNS + ", WATERMARK FOR ts AS ts)",
                """
                SELECT window_end, COUNT(*) FROM TUMBLE(TABLE parquet_in, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
                WHERE id < 700 GROUP BY window_start, window_end""");
        assertThat(rowsRead(MILLRACE)).isEqualTo(ROWS);
    }

    @Test
    void aLimitEndsTheSource() throws Exception {
        assertSame("SELECT id, s FROM parquet_in LIMIT 777");
        assertThat(rowsRead(MILLRACE)).isEqualTo(777).isEqualTo(rowsRead(STOCK));
    }

    @Test
    void aMonitoredFolder(@TempDir Path folder) throws Exception {
        String query = "SELECT s FROM parquet_in WHERE id = 600";
        String options = ", 'source.monitor-interval' = '10 ms'";
        Session session =
                new Session(MILLRACE)
                        .setUp(
                                ParquetFiles.table(
                                        "parquet_in", "(id INT, s STRING)", folder, options));
        FileTables.assertNativeCodecs(session, query);
        Recording sink = new Recording();
        try (Job job = session.start(query, sink)) {
            for (int files : List.of(1, 2)) {
                Files.createLink(folder.resolve("file" + files), directory.resolve("one/file"));
                job.await("the file was read", () -> sink.changes().size() == files);
            }
        }
        assertThat(Text.changes(sink)).containsExactly("+I ('bb')", "+I ('bb')");
        ParquetFiles.assertReadBy(MILLRACE, folder);
    }

    private void assertRowsRead(String condition, int rows) throws Exception {
        assertSame("SELECT id, r.y FROM parquet_in WHERE " + condition);
        assertThat(rowsRead(MILLRACE)).isEqualTo(MILLRACE.isNative() ? rows : ROWS);
    }

    private void assertSame(String query) throws Exception {
        assertSame(Comparison.CHANGELOG, "one", "(" + COLUMNS + ")", query);
    }

    private void assertSame(Comparison comparison, String folder, String table, String query)
            throws Exception {
        comparison.assertSame(
                run(STOCK, folder, table, query), run(MILLRACE, folder, table, query));
    }

    private List<String> run(Engine engine, String folder, String table, String query)
            throws Exception {
        Session session = session(engine, folder, table);
        FileTables.assertNativeCodecs(session, query);
        BlockStorage.takeReadByFlink(directory);
        Recording sink = new Recording();
        try (Job job = session.start(query, sink)) {
            job.awaitEnd();
            counters.put(engine, RecordCounters.take(job));
        }
        ParquetFiles.assertReadBy(engine, directory);
        return Text.changes(sink);
    }

    private String failure(Engine engine, String query) throws Exception {
        try (Job job = session(engine, "one", "(" + COLUMNS + ")").start(query, new Recording())) {
            return Text.rootCause(job.awaitFailure().orElseThrow());
        }
    }

    private long rowsRead(Engine engine) {
        return counters.get(engine).entrySet().stream()
                .filter(counter -> counter.getKey().matches(".* Source: .* numRecordsIn"))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    private Session session(Engine engine, String folder, String table) {
        String utc = ", 'parquet.utc-timezone' = 'true'";
        return new Session(engine)
                .set("pipeline.name", RecordCounters.JOB_NAME)
                .setUp(ParquetFiles.table("parquet_in", table, directory.resolve(folder), utc));
    }
}
