package millrace.tests.iceberg;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import millrace.columnar.ParquetScan;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.lake.Lines;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bad data file fails a job with the error of Iceberg's own reader. */
class IcebergBadFilesTest {
    @TempDir static Path folder;

    private static Warehouse lake;
    private static DataFile file;
    private static byte[] sound;
    private static int lastGroup;

    @BeforeAll
    static void write() throws Exception {
        lake = new Warehouse(folder);
        Warehouse.insert(
                lake.session(
                        STOCK,
                        Warehouse.source(
                                "src",
                                "id BIGINT, s STRING",
                                5000,
                                i -> GenericRowData.of((long) i, StringData.fromString("s" + i))),
                        """
                        CREATE TABLE lake.db.t (id BIGINT, s STRING)
                        WITH ('write.parquet.row-group-size-bytes' = '20000')""",
                        "CREATE TABLE lake.db.other (id STRING, s BIGINT)"),
                "INSERT INTO lake.db.t SELECT * FROM src",
                "INSERT INTO lake.db.other SELECT s, id FROM src WHERE id < 10");
        file = lake.files("t").get(0);
        sound = Files.readAllBytes(DataFiles.path(file));
        lastGroup = file.splitOffsets().get(file.splitOffsets().size() - 1).intValue();
        Files.delete(DataFiles.path(file).resolveSibling("." + name() + ".crc"));
    }

    @Test
    @Tag("long")
    void truncated() throws Exception {
        assertFailsAlike(bytes -> Arrays.copyOf(bytes, bytes.length / 2));
    }

    /** The rows before it are neither lost nor repeated. */
    @Test
    void aCorruptPage() throws Exception {
        long refused = ParquetScan.filesRefused();
        List<String> before =
                assertFailsAlike(
                        bytes -> {
                            Arrays.fill(bytes, lastGroup, lastGroup + 40, (byte) -1);
                            return bytes;
                        });
        assertThat(ParquetScan.filesRefused()).isGreaterThan(refused);
        assertThat(before).doesNotHaveDuplicates();
    }

    @Test
    @Tag("long")
    void emptyAbsurdOrOfAnotherSchema() throws Exception {
        assertFailsAlike(bytes -> new byte[0]);
        assertFailsAlike(
                bytes -> {
                    ByteBuffer.wrap(bytes)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putInt(bytes.length - 8, Integer.MAX_VALUE);
                    return bytes;
                });
        byte[] other = Files.readAllBytes(DataFiles.path(lake.files("other").get(0)));
        assertFailsAlike(bytes -> other);
    }

    private static List<String> assertFailsAlike(UnaryOperator<byte[]> damage) throws Exception {
        Files.write(DataFiles.path(file), damage.apply(sound.clone()));
        Throwable expected = failure(STOCK, new Recording());
        Recording rows = new Recording();
        Throwable actual = failure(MILLRACE, rows);
        assertThat(rootOf(actual)).hasSameClassAs(rootOf(expected));
        assertThat(actual).hasStackTraceContaining(name());
        return Lines.of(rows);
    }

    private static Throwable failure(Engine engine, Recording rows) throws Exception {
        try (Job job = lake.session(engine).start("SELECT id + 1, s FROM lake.db.t", rows)) {
            return job.awaitFailure().orElseThrow();
        }
    }

    private static Throwable rootOf(Throwable failure) {
        return failure.getCause() == null ? failure : rootOf(failure.getCause());
    }

    private static String name() {
        return DataFiles.path(file).getFileName().toString();
    }
}
