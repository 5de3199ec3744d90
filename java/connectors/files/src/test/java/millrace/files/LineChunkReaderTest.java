package millrace.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.table.DeserializationSchemaAdapter;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Local files are never split, so no job in a test meets these boundaries. */
class LineChunkReaderTest {
    private static final int CHUNK = Chunk.USUAL_BYTES;

    @TempDir Path directory;

    private final Queue<byte[]> spareBuffers = new ArrayDeque<>();

    @Test
    void everySplitOfASmallFileHasFlinksLines() throws IOException {
        for (String text : List.of("ab\n\nc\r\n\r\ndef\ng\r", "\na\n", "a")) {
            Path file = Files.writeString(directory.resolve("lines"), text);
            for (int start = 0; start < text.length(); start++) {
                for (int end = start; end <= text.length(); end++) {
                    assertSameLines(file, start, end);
                }
            }
        }
    }

    @Test
    void linesAndSplitsMayEndAroundTheEndOfAChunk() throws IOException {
        for (int first = CHUNK - 2; first <= CHUNK; first++) {
            String text = "a".repeat(first) + "\nb\n" + "c".repeat(3 * CHUNK) + "\nd";
            Path file = Files.writeString(directory.resolve("lines"), text);
            for (int cut : new int[] {1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK}) {
                assertSameLines(file, 0, cut);
                assertSameLines(file, cut, text.length());
            }
        }
    }

    @Test
    void aLastLineWithoutALineFeedMayFillAChunk() throws IOException {
        for (int size = CHUNK - 1; size <= CHUNK + 1; size++) {
            assertSameLines(
                    Files.writeString(directory.resolve("line"), "a".repeat(size)), 0, size);
        }
    }

    private void assertSameLines(Path file, long start, long end) throws IOException {
        FileSourceSplit split =
                new FileSourceSplit(
                        "0",
                        new org.apache.flink.core.fs.Path(file.toUri()),
                        start,
                        end - start,
                        0,
                        Files.size(file));
        assertThat(ourLines(split).equals(flinksLines(split)))
                .as("the lines from %d to %d of %d bytes are equal", start, end, Files.size(file))
                .isTrue();
    }

    private List<String> ourLines(FileSourceSplit split) throws IOException {
        List<String> lines = new ArrayList<>();
        LineChunkReader reader = new LineChunkReader(split, spareBuffers);
        for (Chunk chunk = reader.next(); chunk != null; chunk = reader.next()) {
            String text = new String(chunk.bytes, chunk.start, chunk.end - chunk.start, UTF_8);
            List<String> pieces = List.of(text.split("\r?\n", -1));
            assertThat(pieces.get(pieces.size() - 1)).isEmpty();
            lines.addAll(pieces.subList(0, pieces.size() - 1));
            if (chunk.bytes.length == CHUNK) {
                spareBuffers.add(chunk.bytes);
            }
        }
        reader.close();
        return lines;
    }

    private static List<String> flinksLines(FileSourceSplit split) throws IOException {
        List<String> lines = new ArrayList<>();
        BulkFormat<RowData, FileSourceSplit> format =
                new DeserializationSchemaAdapter(new WholeLine());
        try (BulkFormat.Reader<RowData> reader = format.createReader(new Configuration(), split)) {
            for (var batch = reader.readBatch(); batch != null; batch = reader.readBatch()) {
                for (var next = batch.next(); next != null; next = batch.next()) {
                    lines.add(next.getRecord().getString(0).toString());
                }
            }
        }
        return lines;
    }

    private static final class WholeLine extends AbstractDeserializationSchema<RowData> {
        @Override
        public RowData deserialize(byte[] line) {
            return GenericRowData.of(StringData.fromBytes(line));
        }
    }
}
