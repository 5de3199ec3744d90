package millrace.tests.paimon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.IntFunction;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.format.parquet.ParquetUtil;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.options.Options;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.sink.BatchWriteBuilder;

/** A Paimon catalog in a folder. Its tables are {@code lake.db.NAME} to a session. */
record Warehouse(Path path) {
    /** The hint with which a streaming job reads a snapshot, and ends. */
    static final String BOUNDED = "/*+ OPTIONS('scan.bounded' = 'true') */";

    /** The statements that every session starts with. */
    List<String> statements() {
        return List.of(
                "CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = '%s')"
                        .formatted(path.toUri()),
                "CREATE DATABASE IF NOT EXISTS lake.db");
    }

    Session session(Engine engine) {
        return session(engine, Map.of());
    }

    Session session(Engine engine, Map<String, String> options) {
        return new Session(engine, options)
                .set("table.exec.sink.upsert-materialize", "NONE")
                .setUp(statements().toArray(String[]::new));
    }

    /** Declares a source of rows of Flink's internal values, but with Strings. */
    static String source(String name, String columns, int count, IntFunction<Object[]> values) {
        String options =
                ProgrammedTable.options(
                        count,
                        i ->
                                GenericRowData.of(
                                        Arrays.stream(values.apply(i))
                                                .map(Warehouse::internal)
                                                .toArray()));
        return "CREATE TEMPORARY TABLE %s (%s) WITH (%s)".formatted(name, columns, options);
    }

    private static Object internal(Object value) {
        return value instanceof String text ? StringData.fromString(text) : value;
    }

    /**
     * Runs INSERTs as one job, in which only a table with a primary key has a row edge. Returns its
     * counts.
     */
    static SortedMap<String, Long> insert(Session session, String... inserts) throws Exception {
        String all = "STATEMENT SET BEGIN " + String.join("; ", inserts) + "; END";
        if (session.engine().isNative()) {
            assertThat(session.explain("EXECUTE " + all).rowEdges())
                    .noneMatch(edge -> edge.contains("sink") && !edge.contains("primary key"));
        }
        session.set("pipeline.name", RecordCounters.JOB_NAME);
        try (Job job = session.start("EXECUTE " + all)) {
            job.awaitEnd();
            return RecordCounters.take(job);
        }
    }

    /** Commits rows through Paimon's own API, which is quicker than a job. */
    void commit(String name, int count, IntFunction<GenericRow> rows) throws Exception {
        BatchWriteBuilder builder = table(name).newBatchWriteBuilder();
        try (var write = builder.newWrite();
                var commit = builder.newCommit();
                var io = IOManager.create(path.toString())) {
            write.withIOManager(io);
            for (int i = 0; i < count; i++) {
                write.write(rows.apply(i));
            }
            commit.commit(write.prepareCommit());
        }
    }

    FileStoreTable table(String name) {
        return FileStoreTableFactory.create(
                LocalFileIO.create(),
                new org.apache.paimon.fs.Path(path.resolve("db.db").resolve(name).toUri()));
    }

    /** Those of the latest snapshot, by partition, bucket and age. */
    List<DataFile> files(String name) {
        FileStoreTable table = table(name);
        List<DataFile> files = new ArrayList<>();
        for (ManifestEntry entry : table.store().newScan().plan().files()) {
            var folder =
                    table.store()
                            .pathFactory()
                            .createDataFilePathFactory(entry.partition(), entry.bucket());
            files.add(new DataFile(entry, Path.of(folder.toPath(entry).toUri().getPath())));
        }
        files.sort(
                Comparator.comparing((DataFile file) -> file.path.getParent())
                        .thenComparing(file -> file.entry.partition().hashCode())
                        .thenComparing(file -> file.entry.file().minSequenceNumber()));
        return files;
    }

    record DataFile(ManifestEntry entry, Path path) {
        ParquetMetadata footer() {
            var file = new org.apache.paimon.fs.Path(path.toUri());
            long size = entry.file().fileSize();
            try (var reader =
                    ParquetUtil.getParquetReader(LocalFileIO.create(), file, size, new Options())) {
                return reader.getFooter();
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        }

        boolean isNative() {
            return footer().getFileMetaData().getCreatedBy().contains("millrace");
        }

        /** All that does not depend on the encoder or on chance. */
        String description() {
            DataFileMeta file = entry.file();
            assertThat(path).hasSize(file.fileSize());
            ParquetMetadata footer = footer();
            return Arrays.asList(
                            bytes(entry.partition()),
                            entry.bucket() + " of " + entry.totalBuckets(),
                            "rows " + file.rowCount() + " " + file.deleteRowCount(),
                            "numbers " + file.minSequenceNumber() + " " + file.maxSequenceNumber(),
                            "level " + file.level() + " " + file.fileSource(),
                            "keys " + bytes(file.minKey()) + " " + bytes(file.maxKey()),
                            bytes(file.keyStats().minValues()) + bytes(file.keyStats().maxValues()),
                            "least " + bytes(file.valueStats().minValues()),
                            "greatest " + bytes(file.valueStats().maxValues()),
                            "nulls " + bytes(file.valueStats().nullCounts().toBytes()),
                            file.valueStatsCols(),
                            file.firstRowId(),
                            "index " + bytes(file.embeddedIndex()) + " " + file.extraFiles().size(),
                            footer.getBlocks().get(0).getColumns().get(0).getCodec(),
                            footer.getFileMetaData().getSchema())
                    .toString();
        }

        private static String bytes(BinaryRow row) {
            return bytes(row.toBytes());
        }

        private static String bytes(byte[] bytes) {
            return bytes == null ? "none" : HexFormat.of().formatHex(bytes);
        }
    }
}
