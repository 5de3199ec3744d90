package millrace.tests.files;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import millrace.tests.harness.StateGauges;
import millrace.tests.harness.Text;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sink of Parquet rolls, partitions and commits as stock's does. */
class ParquetSinkTest {
    private static final String COLUMNS = "(id INT, p STRING, s STRING)";
    private static final String PARTITIONED = COLUMNS + " PARTITIONED BY (p)";
    private static final String COPY = "INSERT INTO parquet_out SELECT * FROM json_in";

    @TempDir Path directory;

    private final Map<Engine, Map<String, Long>> counters = new EnumMap<>(Engine.class);
    private final Map<Engine, List<String>> topologies = new EnumMap<>(Engine.class);

    /** No operator stands between the source and the sinks. NULL and '' share a folder. */
    @Test
    void aCopyIntoSinksWithShufflesOfTheirOwn() throws Exception {
        writeInput(6000, 4);
        Map<String, String> sinks =
                Map.of(
                        "chained", ", 'sink.partition-commit.policy.kind' = 'success-file'",
                        "hashed",
                                ", 'sink.shuffle-by-partition.enable' = 'true', 'sink.parallelism' = '3'",
                        "dealt", ", 'sink.parallelism' = '2'");
        for (Engine engine : Engine.values()) {
            Session session = session(engine).set("millrace.skip-unprofitable", true);
            StringBuilder inserts = new StringBuilder("EXECUTE STATEMENT SET BEGIN ");
            for (String sink : sinks.keySet()) {
                Path folder = folder(engine).resolve(sink);
                session.setUp(
                        ParquetFiles.table(sink + "_out", PARTITIONED, folder, sinks.get(sink)));
                inserts.append("INSERT INTO %s_out SELECT * FROM json_in; ".formatted(sink));
            }
            run(session, inserts + "END");
        }

        assertThat(topologies.get(MILLRACE)).isEqualTo(topologies.get(STOCK));
        assertThat(counters.get(MILLRACE)).isEqualTo(counters.get(STOCK));
        assertThat(names(MILLRACE))
                .isEqualTo(names(STOCK))
                .anyMatch(name -> name.endsWith("_SUCCESS"));
        // Flink cannot read a table that has the default partition.
        assertSameRows(Comparison.BAG, COLUMNS, "");
        assertSameRows(Comparison.BAG, COLUMNS, "hashed/p=a%2Fb 2");
        assertSameRows(Comparison.CHANGELOG, COLUMNS, "chained/p=__DEFAULT_PARTITION__");
    }

    @Test
    void aFileEndsWithTheRowGroupThatMakesItTooLarge() throws Exception {
        writeInput(20_000, 4);
        String options =
                """
                , 'sink.rolling-policy.file-size' = '20 kb', 'parquet.block.size' = '8000',
                'parquet.page.size' = '1000', 'parquet.enable.dictionary' = 'false',
                'parquet.compression' = 'uncompressed'""";
        copyWithBoth(COLUMNS, options);

        assertSameRows(Comparison.BAG, COLUMNS, "");
        List<Path> files = ParquetFiles.committed(folder(MILLRACE));
        assertThat(files).filteredOn(file -> file.toFile().length() < 20 << 10).hasSizeLessThan(2);
        for (Path file : files) {
            List<BlockMetaData> groups = ParquetFiles.footer(file).getBlocks();
            assertThat(groups.get(groups.size() - 1).getStartingPos())
                    .isLessThanOrEqualTo(20 << 10);
            assertThat(groups).allMatch(group -> group.getCompressedSize() < 16_000);
            assertThat(groups.get(0).getColumns())
                    .allMatch(column -> column.getCodec() == CompressionCodecName.UNCOMPRESSED)
                    .allMatch(
                            column ->
                                    column.getEncodings().stream()
                                            .noneMatch(Encoding::usesDictionary));
        }
    }

    /** Only the native source gives batches. */
    @Test
    void rowsAndBatchesShareTheFiles() throws Exception {
        writeInput(3000, 4);
        String rows =
                FileTables.table("foreign_rows", COLUMNS, "foreign", directory.resolve("in"), "");
        for (Engine engine : Engine.values()) {
            String sink = ParquetFiles.table("mixed", PARTITIONED, folder(engine), "");
            run(
                    session(engine).setUp(rows, sink),
                    "INSERT INTO mixed SELECT * FROM json_in UNION ALL SELECT * FROM foreign_rows");
        }

        assertThat(counters.get(MILLRACE)).isEqualTo(counters.get(STOCK));
        assertSameRows(Comparison.BAG, COLUMNS, "");
    }

    @Tag("long")
    @Test
    void aFailedJobCommitsNoneOfTheRowGroupsThatItWrote() throws Exception {
        writeInput(5000, 4);
        Files.writeString(directory.resolve("in"), "not JSON", StandardOpenOption.APPEND);
        String small = ", 'parquet.block.size' = '1000'";
        Session session =
                session(MILLRACE)
                        .set("pipeline.name", "uncounted")
                        .setUp(
                                ParquetFiles.table(
                                        "parquet_out", PARTITIONED, folder(MILLRACE), small));
        try (Job job = FileTables.startInsert(session, COPY)) {
            assertThat(job.awaitFailure()).isPresent();
        }

        try (Stream<Path> files = Files.walk(folder(MILLRACE)).filter(Files::isRegularFile)) {
            assertThat(files)
                    .hasSize(3)
                    .allMatch(file -> file.getFileName().toString().matches("\\..*inprogress.*"))
                    .allMatch(file -> file.toFile().length() > 1000);
        }
    }

    @Tag("long")
    @Test
    void aThousandOpenPartitionsKeepToTheBudget() throws Exception {
        long budget = 32 << 20;
        int rows = 400_000;
        writeInput(rows, 1000);
        String sink = ParquetFiles.table("parquet_out", PARTITIONED, folder(MILLRACE), "");
        Session session =
                session(MILLRACE)
                        .set("millrace.memory-budget", budget)
                        .setUp(sink, "CREATE TABLE n (n BIGINT) WITH ('connector' = 'blackhole')");
        // The texts are over twice the budget. Only an operator with state has the slot's gauges.
        String inserts =
                """
                EXECUTE STATEMENT SET BEGIN
                INSERT INTO parquet_out SELECT id, p, SHA512(s) || SHA384(s) FROM json_in;
                INSERT INTO n SELECT COUNT(*) FROM json_in;
                END""";
        try (Job job = FileTables.startInsert(session, inserts)) {
            job.awaitEnd();
            assertThat(StateGauges.read(job, "memoryPeak").get(0)).isBetween(budget / 4, budget);
        }

        List<Path> files = ParquetFiles.committed(folder(MILLRACE));
        assertThat(files).hasSize(999);
        long written = 0;
        for (Path file : files) {
            for (BlockMetaData group : ParquetFiles.footer(file).getBlocks()) {
                written += group.getRowCount();
            }
        }
        assertThat(written).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    'parquet.compression' = 'lzo'                | LZO
                    'parquet.block.size' = '1 MB'                | parquet.block.size
                    'parquet.writer.version' = '3'               | parquet.writer.version
                    'parquet.crypto.factory.class' = 'my.Keys'   | parquet.crypto.factory.class
                    """)
    void anOptionThatCannotBeHonouredIsARowEdge(String option, String reason) throws Exception {
        writeInput(1, 1);
        String sink = ParquetFiles.table("parquet_out", COLUMNS, directory, ", " + option);

        assertThat(session(MILLRACE).setUp(sink).explain(COPY).rowEdges())
                .singleElement()
                .asString()
                .contains("parquet_out", reason);
    }

    @Tag("long")
    @Test
    void avroFilesAreARowEdge() throws Exception {
        writeInput(100, 4);
        String avro = FileTables.table("a", COLUMNS, "avro", folder(MILLRACE), "");
        Session session = session(MILLRACE).set("pipeline.name", "uncounted").setUp(avro);
        String insert = "INSERT INTO a SELECT * FROM json_in";
        String query = "SELECT id + 1, p, s FROM ";

        assertThat(session.explain(insert).rowEdges())
                .containsExactly(
                        "source json_in -> sink a (the format avro has no native file writer)");
        session.tables().executeSql(insert).await();
        assertThat(session.explain(query + "a").rowEdges())
                .contains("source a -> Calc (the format avro has no native file reader)");
        Comparison.CHANGELOG.assertSame(
                Text.changes(session(STOCK).run(query + "json_in")),
                Text.changes(session.run(query + "a")));
    }

    private void writeInput(int rows, int partitions) throws Exception {
        Files.write(
                directory.resolve("in"),
                IntStream.range(0, rows)
                        .mapToObj(
                                id ->
                                        "{\"id\":%d,\"p\":%s,\"s\":\"text %d\"}"
                                                .formatted(id, partition(id % partitions), id))
                        .toList());
    }

    private static String partition(int number) {
        return number == 0 ? "null" : number == 1 ? "\"\"" : "\"a/b " + number + "\"";
    }

    private void copyWithBoth(String table, String options) throws Exception {
        for (Engine engine : Engine.values()) {
            String sink = ParquetFiles.table("parquet_out", table, folder(engine), options);
            run(session(engine).setUp(sink), COPY);
        }
    }

    private void run(Session session, String sql) throws Exception {
        try (Job job = FileTables.startInsert(session, sql)) {
            job.awaitEnd();
            counters.put(session.engine(), RecordCounters.take(job));
            topologies.put(session.engine(), job.topology());
        }
        ParquetFiles.assertWrittenBy(session.engine(), folder(session.engine()));
    }

    private void assertSameRows(Comparison comparison, String table, String part) throws Exception {
        comparison.assertSame(rows(STOCK, table, part), rows(MILLRACE, table, part));
    }

    private List<String> rows(Engine writer, String table, String part) throws Exception {
        String source = ParquetFiles.table("t", table, folder(writer).resolve(part), "");
        return Text.changes(new Session(STOCK).setUp(source).run("SELECT * FROM t"));
    }

    /** Each part file has the number of its subtask. A rebalancing edge deals out whole batches. */
    private List<String> names(Engine engine) throws Exception {
        try (Stream<Path> files = Files.walk(folder(engine))) {
            return files.map(file -> folder(engine).relativize(file).toString())
                    .filter(name -> !name.startsWith("dealt"))
                    .map(name -> name.replaceAll("part-.{36}(-\\d+)-\\d+", "part$1"))
                    .sorted()
                    .toList();
        }
    }

    private Path folder(Engine engine) {
        return directory.resolve(engine.name());
    }

    private Session session(Engine engine) {
        return new Session(engine)
                .set("pipeline.name", RecordCounters.JOB_NAME)
                .setUp(FileTables.table("json_in", COLUMNS, "json", directory.resolve("in"), ""));
    }
}
