package millrace.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import millrace.formats.Codec;
import millrace.formats.CsvFiles;
import millrace.runtime.NativeLibrary;
import millrace.runtime.PrivateField;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.tests.formats.Mutations;
import millrace.tests.harness.Text;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.formats.csv.CsvFileFormatFactory;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Our reader of CSV files and Flink's, side by side and without a job: the same rows at the same
 * positions, or the same failure.
 */
class CsvFileReadingTest {
    private static final int FILES = Integer.getInteger("formats.mutations", 400);
    private static final Map<String, String> LENIENT = Map.of("ignore-parse-errors", "true");
    private static final DataType TYPE =
            DataTypes.ROW(DataTypes.INT(), DataTypes.STRING(), DataTypes.DATE());
    private static final RowType ROW = (RowType) TYPE.getLogicalType();

    private static final String SAMPLE =
            "1,\"a\"\"\r\n😀\",2024-01-02\r\n2,é\\n,2023-02-30\n3,\"#\" ,2024-1-2,\r4,,2024-01-02\n";

    @TempDir Path directory;

    private BulkFormat<RowData, FileSourceSplit> stock;
    private ChunkBulkFormat ours;
    private int nativeRows;
    private int flinksRows;

    static Stream<Map<String, String>> options() {
        return Stream.of(
                Map.of(),
                LENIENT,
                Map.of(
                        "ignore-parse-errors", "true",
                        "allow-comments", "true",
                        "escape-character", "\\"));
    }

    @AfterEach
    void close() throws IOException {
        ours.close();
    }

    @ParameterizedTest
    @MethodSource("options")
    void damagedFilesFromAnyPosition(Map<String, String> options) throws IOException {
        open(options);
        Random random = new Random(1);
        List<byte[]> sound = List.of(SAMPLE.getBytes(UTF_8), ("\uFEFF" + SAMPLE).getBytes(UTF_8));
        for (byte[] file : Mutations.of(sound, FILES, 2)) {
            assertSame(file, random.nextBoolean() ? 0 : random.nextInt(4));
        }
        assertThat(nativeRows).isGreaterThan(flinksRows);
    }

    @Test
    void aChunkMayEndAtAnyByte() throws IOException {
        open(Map.of("allow-comments", "true"));
        String records = "5,\"\"\"\r\n😀\",2024-01-02\r\n#é\r\n 6,,2024-01-02\r";
        for (int inFirst = 0; inFirst <= records.getBytes(UTF_8).length; inFirst++) {
            String filler = "#" + "x".repeat(Chunk.USUAL_BYTES - inFirst - 2) + "\n";
            assertSame((filler + records).getBytes(UTF_8), 0);
        }
        assertThat(flinksRows).isZero();
    }

    @Test
    void flinkTakesOverBehindTheRowsThatWereRead() throws IOException {
        open(LENIENT);
        String lines = ("7," + "x".repeat(500) + ",2024-01-02\n").repeat(3000);
        byte[] file = (lines + "8,\"a\"é,\n" + lines).getBytes(UTF_8);
        for (int restored : new int[] {0, 2999, 3001}) {
            assertSame(file, restored);
        }
        assertThat(nativeRows).isEqualTo(3001);
    }

    @Test
    void aRecordMaySpanChunksUpToALimit() throws IOException {
        open(Map.of());
        for (int chunks : new int[] {3, 17}) {
            String text = "x".repeat(chunks * Chunk.USUAL_BYTES);
            assertSame(("1,\"" + text + "\n\",2024-01-02").getBytes(UTF_8), 0);
        }
        assertThat(List.of(nativeRows, flinksRows)).containsExactly(1, 1);
    }

    private void open(Map<String, String> options) {
        assertThat(NativeLibrary.failure()).isEmpty();
        stock =
                new CsvFileFormatFactory()
                        .createDecodingFormat(null, Configuration.fromMap(options))
                        .createRuntimeDecoder(ScanRuntimeProviderContext.INSTANCE, TYPE);
        Object reader = PrivateField.read(stock, "streamFormat", Object.class);
        Codec codec = CsvFiles.decoding(Map.of("format", "csv"), reader).value().orElseThrow();
        FileFormat format = new CsvFileFormat(stock, codec);
        SourceColumns columns = new SourceColumns(stock, ROW);
        ours = new ChunkBulkFormat(format, columns, BatchBuilder.EVERYTHING, 3);
        ours.open();
    }

    private void assertSame(byte[] bytes, int restored) throws IOException {
        Path file = Files.write(directory.resolve("file"), bytes);
        FileSourceSplit split =
                new FileSourceSplit(
                                "0",
                                new org.apache.flink.core.fs.Path(file.toUri()),
                                0,
                                bytes.length,
                                0,
                                bytes.length)
                        .updateWithCheckpointedPosition(
                                new CheckpointedPosition(CheckpointedPosition.NO_OFFSET, restored));
        assertThat(read(ours, split))
                .as("from row %d of %s", restored, bytes.length < 999 ? Arrays.toString(bytes) : "")
                .isEqualTo(read(stock, split));
    }

    private <T> List<String> read(BulkFormat<T, FileSourceSplit> format, FileSourceSplit split) {
        List<String> rows = new ArrayList<>();
        BatchRows batchRows = new BatchRows(ROW);
        try (BulkFormat.Reader<T> reader = format.restoreReader(new Configuration(), split)) {
            for (var records = reader.readBatch(); records != null; records = reader.readBatch()) {
                for (var next = records.next(); next != null; next = records.next()) {
                    long position = next.getRecordSkipCount();
                    if (next.getRecord() instanceof BatchRef batch) {
                        batchRows.pointTo(batch);
                        for (int row = 0; row < batch.size(); row++, nativeRows++) {
                            rows.add(
                                    position - batch.size() + row + 1 + ": " + batchRows.copy(row));
                        }
                    } else if (next.getRecord() instanceof RowData row) {
                        rows.add(position + ": " + row);
                        flinksRows += format == stock ? 0 : 1;
                    }
                }
                records.releaseBatch();
            }
        } catch (IOException | RuntimeException e) {
            return List.of(Text.rootCause(e));
        }
        return rows;
    }
}
