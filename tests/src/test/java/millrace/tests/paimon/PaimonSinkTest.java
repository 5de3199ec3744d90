package millrace.tests.paimon;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import millrace.tests.lake.AllTypes;
import millrace.tests.lake.Lines;
import millrace.tests.paimon.Warehouse.DataFile;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both engines run the same INSERTs into warehouses of their own, which must then be alike. */
class PaimonSinkTest {
    private static final String COLUMNS = "id INT, k BIGINT, s STRING, d DOUBLE, part STRING";
    private static final String BY_PART = "PARTITIONED BY (part) ";

    @TempDir Path directory;

    @Test
    void allTypesInEveryModeOfStatistics() throws Exception {
        AllTypes all = new AllTypes(300);
        Map<String, String> tables =
                Map.of(
                        "plain", "",
                        "whole", "WITH ('metadata.stats-mode' = 'full')",
                        "single",
                                """
                                WITH ('metadata.stats-mode' = 'full', 'target-file-row-num' = '25',
                                  'file.compression' = 'snappy')""",
                        "mixed",
                                """
                                PARTITIONED BY (c_boolean) WITH ('metadata.stats-mode' = 'counts',
                                  'fields.c_string.stats-mode' = 'truncate(3)',
                                  'fields.c_int.stats-mode' = 'none', 'file.compression' = 'none',
                                  'bucket' = '3', 'bucket-key' = 'c_string,c_decimal38')""",
                        "keyed", "WITH ('primary-key' = 'id', 'metadata.stats-mode' = 'full')",
                        "bare", "WITH ('metadata.stats-mode' = 'none')");
        writeOnBoth(all.ddl("src"), all.columns(), tables, Map.of());
        assertAlike(tables.keySet());
        Session reader = warehouse(MILLRACE).session(STOCK);
        Lines.assertSame(
                all.lines(),
                Lines.of(reader.run("SELECT * FROM lake.db.plain " + Warehouse.BOUNDED)));
    }

    @Test
    void layouts() throws Exception {
        Map<String, String> tables =
                Map.of(
                        "rolled",
                        "WITH ('target-file-size' = '1 kb')",
                        "bucketed",
                        BY_PART
                                + """
                                        WITH ('bucket' = '2', 'bucket-key' = 'k',
                                          'sink.parallelism' = '3')""",
                        "hashed",
                        BY_PART
                                + """
                                        WITH ('partition.sink-strategy' = 'hash',
                                          'sink.parallelism' = '2', 'file.compression' = 'gzip')""",
                        "spilled",
                        BY_PART + "WITH ('write-max-writers-to-spill' = '3')",
                        "indexed",
                        """
                                WITH ('file-index.bitmap.columns' = 'part',
                                  'target-file-size' = '1 kb')""",
                        "tracked",
                        "WITH ('row-tracking.enabled' = 'true')");
        List<SortedMap<String, Long>> counts = writeOnBoth(rows(5500), COLUMNS, tables, Map.of());
        assertAlike(tables.keySet());
        assertThat(warehouse(MILLRACE).files("rolled")).hasSize(6);
        counts.forEach(all -> all.keySet().removeIf(key -> !key.matches(".*numRecords(In|Out)")));
        assertThat(counts.get(1)).isEqualTo(counts.get(0));
    }

    @Test
    @Tag("long")
    void rarerOptions() throws Exception {
        Map<String, String> tables =
                Map.of(
                        "buffered", BY_PART + "WITH ('write-buffer-for-append' = 'true')",
                        "modulo",
                                """
                                WITH ('bucket' = '5', 'bucket-key' = 'id', 'sink.parallelism' = '2',
                                  'bucket-function.type' = 'mod',
                                  'sink.writer-coordinator.enabled' = 'true')""",
                        "tuned",
                                """
                                WITH ('file.block-size' = '8 kb', 'parquet.page.size' = '1024',
                                  'parquet.writer.version' = 'v2', 'parquet.compression' = 'snappy',
                                  'parquet.bloom.filter.enabled#k' = 'true',
                                  'parquet.statistics.truncate.length' = '2',
                                  'metadata.stats-dense-store' = 'false')""",
                        "sync", "WITH ('async-file-write' = 'false', 'write-only' = 'true')");
        Map<String, String> unchained =
                Map.of("pipeline.operator-chaining.enabled", "false", "millrace.batch-size", "77");
        writeOnBoth(rows(5500), COLUMNS, tables, unchained);
        assertAlike(tables.keySet());
    }

    @Test
    @Tag("long")
    void compactingAnAppendTableKeepsPaimonsEncoder() throws Exception {
        String options =
                """
                WITH ('bucket' = '2', 'bucket-key' = 'k', 'full-compaction.delta-commits' = '1',
                  'target-file-row-num' = '500')""";
        writeOnBoth(rows(5500), COLUMNS, Map.of("t", options), Map.of());
        assertThat(warehouse(MILLRACE).files("t")).hasSize(2).noneMatch(DataFile::isNative);
        assertThat(descriptions(MILLRACE, "t")).isEqualTo(descriptions(STOCK, "t"));
        assertThat(content(MILLRACE, "t")).isEqualTo(content(STOCK, "t"));
    }

    @Test
    @Tag("long")
    void primaryKeys() throws Exception {
        String keyed = "WITH ('primary-key' = 'k', 'bucket' = '2', %s)";
        String compacted = keyed.formatted("'full-compaction.delta-commits' = '1', %s");
        Map<String, String> tables =
                Map.of(
                        "compacted", compacted.formatted("'data-file.thin-mode' = 'true'"),
                        "leveled", compacted.formatted("'file.compression.per.level' = '5:gzip'"),
                        "looked_up", keyed.formatted("'changelog-producer' = 'lookup'"),
                        "crossing", BY_PART + "WITH ('primary-key' = 'k')",
                        "merged", keyed.formatted("'local-merge-buffer-size' = '1 mb'"));
        // The second time there is something to compact.
        writeOnBoth(rows(1000), COLUMNS, tables, Map.of());
        writeOnBoth(rows(1400), COLUMNS, tables, Map.of());
        assertThat(warehouse(MILLRACE).files("compacted"))
                .extracting(file -> file.entry().file().fileSource().orElseThrow())
                .containsOnly(FileSource.COMPACT);
        assertAlike(tables.keySet());
    }

    @Test
    @Tag("long")
    void aThousandPartitions() throws Exception {
        String source =
                Warehouse.source(
                        "src",
                        COLUMNS,
                        30_000,
                        i -> new Object[] {i, (long) i, "text " + i, 0.5 * i, "p" + i % 1000});
        Map<String, String> tables =
                Map.of(
                        "spilled",
                        BY_PART + "WITH ('write-only' = 'true')",
                        "opened",
                        BY_PART
                                + """
                                WITH ('write-max-writers-to-spill' = '2000', 'write-only' = 'true',
                                  'async-file-write' = 'false')""");
        writeOnBoth(source, COLUMNS, tables, Map.of());
        assertThat(warehouse(MILLRACE).files("opened")).hasSize(1000);
        assertAlike(tables.keySet());
    }

    @Test
    @Tag("long")
    void defaultsAndRetractionsAreLeftToPaimon() throws Exception {
        for (Engine engine : List.of(STOCK, MILLRACE)) {
            Session session =
                    warehouse(engine)
                            .session(engine)
                            .setUp(
                                    rows(3000),
                                    "CREATE TABLE lake.db.filled (%s)".formatted(COLUMNS),
                                    """
                                    CALL lake.sys.alter_column_default_value(
                                      'db.filled', 'part', 'unknown')""",
                                    """
                                    CREATE TABLE lake.db.sums (part STRING, n BIGINT)
                                      WITH ('ignore-delete' = 'true')""");
            Warehouse.insert(
                    session,
                    "INSERT INTO lake.db.filled SELECT * FROM src WHERE id >= 0",
                    "INSERT INTO lake.db.sums SELECT part, SUM(k) FROM src GROUP BY part");
        }
        assertAlike(List.of("filled", "sums"));
    }

    @Test
    @Tag("long")
    void aRefusedRowFailsTheJobAndCommitsNothing() throws Exception {
        List<String> causes = new ArrayList<>();
        for (Engine engine : List.of(STOCK, MILLRACE)) {
            warehouse(engine)
                    .session(engine)
                    .setUp(
                            rows(3000),
                            """
                            CREATE TABLE lake.db.t (k BIGINT, n BIGINT)
                              WITH ('target-file-row-num' = '100')""",
                            "INSERT INTO lake.db.t SELECT k, COUNT(*) FROM src GROUP BY k");
            try (Job job = Job.justSubmitted().assertRunsOn(engine)) {
                causes.add(Text.rootCause(job.awaitFailure().orElseThrow()));
            }
            assertThat(warehouse(engine).table("t").latestSnapshot()).isEmpty();
            assertThat(warehouse(engine).path())
                    .isNotEmptyDirectory()
                    .satisfies(
                            path ->
                                    assertThat(path.resolve("db.db/t/bucket-0"))
                                            .isEmptyDirectory());
        }
        assertThat(causes.get(1)).isEqualTo(causes.get(0)).contains("UPDATE_BEFORE");
    }

    /** Two partitions start late: NULL and the empty text, which share a folder. */
    private static String rows(int count) {
        return Warehouse.source(
                "src",
                COLUMNS,
                count,
                i ->
                        new Object[] {
                            i,
                            i * 7919L % 1013,
                            i % 11 == 0 ? null : "text " + i * 31 % 977,
                            i % 2 == 0 ? 0.0 : i / 7.0,
                            i < 1500
                                    ? "p" + i % 3
                                    : i % 5 == 0 ? null : i % 7 == 0 ? "" : "p" + i % 2
                        });
    }

    private List<SortedMap<String, Long>> writeOnBoth(
            String source, String columns, Map<String, String> tables, Map<String, String> options)
            throws Exception {
        List<SortedMap<String, Long>> counts = new ArrayList<>();
        for (Engine engine : List.of(STOCK, MILLRACE)) {
            Session session = warehouse(engine).session(engine, options).setUp(source);
            List<String> inserts = new ArrayList<>();
            for (String name : tables.keySet().stream().sorted().toList()) {
                session.setUp(
                        "CREATE TABLE IF NOT EXISTS lake.db.%s (%s) %s"
                                .formatted(name, columns, tables.get(name)));
                inserts.add(
                        "INSERT INTO lake.db.%s SELECT * FROM src WHERE id >= 0".formatted(name));
            }
            counts.add(Warehouse.insert(session, inserts.toArray(String[]::new)));
        }
        return counts;
    }

    private void assertAlike(Collection<String> tables) throws Exception {
        for (String name : tables) {
            assertThat(warehouse(MILLRACE).files(name)).isNotEmpty().allMatch(DataFile::isNative);
            assertThat(descriptions(MILLRACE, name)).as(name).isEqualTo(descriptions(STOCK, name));
            assertThat(content(MILLRACE, name)).as(name).isEqualTo(content(STOCK, name));
        }
    }

    private List<String> descriptions(Engine engine, String table) {
        return warehouse(engine).files(table).stream().map(DataFile::description).toList();
    }

    /** Bucket by bucket, in the order in which Paimon reads them. */
    private List<InternalRow> content(Engine engine, String table) throws Exception {
        ReadBuilder read = warehouse(engine).table(table).newReadBuilder();
        InternalRowSerializer serializer = new InternalRowSerializer(read.readType());
        List<InternalRow> rows = new ArrayList<>();
        List<Split> splits = new ArrayList<>(read.newScan().plan().splits());
        splits.sort(
                Comparator.comparing((Split split) -> ((DataSplit) split).partition().hashCode())
                        .thenComparing(split -> ((DataSplit) split).bucket()));
        read.newRead()
                .createReader(splits)
                .forEachRemaining(row -> rows.add(serializer.toBinaryRow(row).copy()));
        return rows;
    }

    private Warehouse warehouse(Engine engine) {
        return new Warehouse(directory.resolve(engine.name()));
    }
}
