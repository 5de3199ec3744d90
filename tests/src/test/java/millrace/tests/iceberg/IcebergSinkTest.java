package millrace.tests.iceberg;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import millrace.tests.connectors.Playback;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.lake.Lines;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files a sink writes, by which subtask, and when it leaves that to Iceberg. */
class IcebergSinkTest {
    private static final String V2 = "SET 'table.exec.iceberg.use-v2-sink' = 'true'";
    private static final String COLUMNS =
            "id BIGINT, s STRING, ts TIMESTAMP(6), d DECIMAL(9, 2), r ROW<n INT>, f DOUBLE";
    private static final Schema SCHEMA =
            new Schema(
                    optional(1, "id", Types.LongType.get()),
                    optional(2, "s", Types.StringType.get()),
                    optional(3, "ts", Types.TimestampType.withoutZone()),
                    optional(4, "d", Types.DecimalType.of(9, 2)),
                    optional(
                            5, "r", Types.StructType.of(optional(7, "n", Types.IntegerType.get()))),
                    optional(6, "f", Types.DoubleType.get()));

    /** Some lie on the edges of hours, also before 1970. */
    private static final long[] MICROS = {
        0,
        -1,
        -3_599_000_001L,
        -3_600_000_000L,
        3_599_999_999L,
        3_600_000_000L,
        4096 * 3_600_000_000L,
        1_700_000_000_000_000L
    };

    private Warehouse lake;

    @BeforeEach
    void open(@TempDir Path folder) {
        lake = new Warehouse(folder);
    }

    @Test
    void everyTransformAndTheHashOfPartitions() throws Exception {
        assertWritesAlike(
                Map.of(
                        "identity", spec -> spec.identity("s"),
                        "hours", spec -> spec.hour("ts").alwaysNull("d"),
                        "cut", spec -> spec.truncate("s", 1).bucket("id", 2).bucket("r.n", 2)));
    }

    @Test
    @Tag("long")
    void theOtherTransformsInTheSinkV2() throws Exception {
        assertWritesAlike(
                Map.of(
                        "flat", spec -> spec,
                        "days", spec -> spec.day("ts").bucket("s", 2),
                        "months", spec -> spec.month("ts").truncate("d", 200),
                        "years", spec -> spec.year("ts").truncate("id", 2000),
                        "exact", spec -> spec.identity("ts").identity("f"),
                        "buckets", spec -> spec.bucket("ts", 3).bucket("d", 2)),
                V2);
    }

    @Test
    @Tag("long")
    void rowsOfUnalignedCheckpointsGoToTheSameFiles() throws Exception {
        assertWritesAlike(
                Map.of("identity", spec -> spec.identity("s")),
                "SET 'execution.checkpointing.interval' = '1 d'",
                "SET 'execution.checkpointing.unaligned.enabled' = 'true'");
    }

    /** A file is full at once, so it ends at each look that Iceberg takes. */
    private void assertWritesAlike(
            Map<String, UnaryOperator<PartitionSpec.Builder>> specs, String... settings)
            throws Exception {
        List<Object> topologies = new ArrayList<>();
        List<Object> counts = new ArrayList<>();
        List<Object> written = new ArrayList<>();
        for (Engine engine : Engine.values()) {
            lake = new Warehouse(lake.folder().resolve(engine.name()));
            List<String> inserts = new ArrayList<>();
            for (var entry : new TreeMap<>(specs).entrySet()) {
                PartitionSpec spec =
                        entry.getValue().apply(PartitionSpec.builderFor(SCHEMA)).build();
                lake.create(entry.getKey(), SCHEMA, spec, "write.target-file-size-bytes", "1");
                inserts.add(
                        """
                        INSERT INTO lake.db.`%s`
                        /*+ OPTIONS('distribution-mode' = 'hash', 'write-parallelism' = '%d') */
                        SELECT * FROM src WHERE id <> 7"""
                                .formatted(entry.getKey(), spec.isPartitioned() ? 2 : 1));
            }
            Session session = lake.session(engine, source(4500)).setUp(settings);
            Job job = Warehouse.insert(session, inserts.toArray(String[]::new));
            Map<String, Object> files = new TreeMap<>();
            for (String name : specs.keySet()) {
                for (DataFile file : lake.files(name)) {
                    if (engine.isNative()) {
                        DataFiles.assertNative(file);
                    }
                    String subtask = DataFiles.path(file).getFileName().toString().substring(0, 5);
                    files.put(name + file.partition() + DataFiles.statistics(file), subtask);
                }
            }
            assertThat(files).containsValues("00000", "00001");
            written.add(files);
            topologies.add(job.topology());
            counts.add(Warehouse.rowCounts(job).values().stream().sorted().toList());
        }
        assertThat(written.get(1)).isEqualTo(written.get(0));
        assertThat(counts.get(1)).isEqualTo(counts.get(0));
        assertThat(topologies.get(1)).isEqualTo(topologies.get(0));
    }

    @Test
    @Tag("long")
    void whatStaysWithIcebergSaysWhy() {
        lake.create("t", SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("s").build());
        Session session = lake.session(MILLRACE, source(1));
        Map<String, String> reasons =
                Map.of(
                        "t /*+ OPTIONS('write-format' = 'orc') */", "the format ORC",
                        "t /*+ OPTIONS('compression-codec' = 'lzo') */", "codec LZO",
                        "t /*+ OPTIONS('compression-codec' = 'zip') */", "Unsupported compression",
                        "t /*+ OPTIONS('distribution-mode' = 'range') */", "mode is range");
        for (String sinkV2 : List.of("false", "true")) {
            session.set("table.exec.iceberg.use-v2-sink", sinkV2);
            reasons.forEach(
                    (table, reason) ->
                            assertThat(session.explain(copy(table)).rowEdges())
                                    .anyMatch(edge -> edge.contains(reason)));
            String keyed = copy("t /*+ OPTIONS('distribution-mode' = 'hash') */");
            assertThat(session.explain(keyed).rowEdges()).containsExactly("source src -> Calc");
        }
    }

    @Test
    void aFailedJobLeavesNoFile() throws Exception {
        lake.create(
                "t",
                SCHEMA,
                PartitionSpec.unpartitioned(),
                "write.parquet.row-group-size-bytes",
                "2000",
                "write.target-file-size-bytes",
                "20000");
        Session session = lake.session(MILLRACE, source(40_000));
        Playback playback = session.holdAt(0.51);
        session.tables().executeSql(copy("t"));
        try (Job job = Job.justSubmitted()) {
            job.await("files were written", () -> lake.parquetFiles("t").size() > 1);
            job.awaitHeld(playback);
            playback.failOnce();
            assertThat(job.awaitFailure()).isPresent();
        }
        assertThat(lake.table("t").snapshots()).isEmpty();
        assertThat(lake.parquetFiles("t")).isEmpty();
    }

    /** The rows take 60 MB, and no checkpoint ends the files. */
    @Test
    @Tag("long")
    void aThousandPartitionsKeepToTheBudget() throws Exception {
        lake.create("t", SCHEMA, PartitionSpec.builderFor(SCHEMA).bucket("r.n", 1000).build());
        String query =
                """
                SELECT id, REPEAT(SHA256(CAST(id AS STRING)), 4), ts, d,
                  ROW(CAST(id AS INT)), f FROM src""";
        Session session =
                lake.session(MILLRACE, source(200_000)).set("millrace.memory-budget", "24mb");
        Warehouse.insert(session, "INSERT INTO lake.db.t " + query);

        List<DataFile> files = lake.files("t");
        assertThat(files).hasSize(1000).anyMatch(file -> file.splitOffsets().size() > 1);
        DataFiles.assertNative(files.get(0));
        Session stock = lake.session(STOCK, source(200_000));
        Lines.assertSame(
                Lines.of(stock.run(query)), Lines.of(stock.run("SELECT * FROM lake.db.t")));
    }

    private static String copy(String table) {
        return "INSERT INTO lake.db." + table + " SELECT * FROM src WHERE id <> 7";
    }

    private static String source(int rows) {
        return Warehouse.source("src", COLUMNS, rows, IcebergSinkTest::row);
    }

    private static RowData row(int i) {
        long micros = MICROS[i / 3 % MICROS.length];
        return GenericRowData.of(
                (long) i,
                i % 9 == 0 ? null : StringData.fromString(i % 4 == 0 ? "a b/c=%" : "\uD83D\uDE00é"),
                i % 11 == 0
                        ? null
                        : TimestampData.fromEpochMillis(
                                Math.floorDiv(micros, 1000), Math.floorMod(micros, 1000) * 1000),
                DecimalData.fromBigDecimal(BigDecimal.valueOf(i % 500 - 250, 2), 9, 2),
                i % 13 == 0 ? null : GenericRowData.of(i % 2),
                i % 5 == 0 ? Double.NaN : i % 5 == 1 ? -0.0 : 0.0);
    }
}
