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
    private static final int CHUNK = 1 << 20;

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
        while (!reader.reachedEnd()) {
            LineChunk chunk = reader.nextRecord(null);
            for (int start = chunk.start; start < chunk.end; ) {
                int end = LineChunk.afterLineFeed(chunk.bytes, start, chunk.end);
                lines.add(new String(chunk.line(start, end), UTF_8));
                start = end;
            }
            reader.recycle(chunk);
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
