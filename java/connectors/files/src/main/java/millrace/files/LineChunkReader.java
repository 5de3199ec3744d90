package millrace.files;

import java.io.IOException;
import java.util.Arrays;
import java.util.Queue;
import org.apache.flink.api.common.io.FileInputFormat;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.FileInputSplit;

/**
 * Reads a split in chunks of whole lines, each with a line feed. Flink's own FileInputFormat opens
 * and inflates the file.
 *
 * <p>Flink counterpart: DelimitedInputFormat. A split owns the lines that start behind its first
 * byte and no later than the byte behind its last; the first line goes to the first split.
 */
final class LineChunkReader extends FileInputFormat<Chunk> implements ChunkReader {
    private static final long serialVersionUID = 1L;

    private static final int MAX_CHUNK_BYTES = Integer.MAX_VALUE - 16;

    private final transient Queue<byte[]> spareBuffers;

    /** What was read of the next chunk's first line. */
    private byte[] carried = new byte[0];

    /** From the next chunk's first byte to the last place where a line of the split may start. */
    private long reach;

    private boolean skipsLine;
    private boolean ended;

    /** Another thread may put used buffers into {@code spareBuffers}. */
    LineChunkReader(FileSourceSplit split, Queue<byte[]> spareBuffers) throws IOException {
        super(split.path());
        this.spareBuffers = spareBuffers;
        try {
            open(new FileInputSplit(0, split.path(), split.offset(), split.length(), null));
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
        reach = splitLength == READ_WHOLE_SPLIT_FLAG ? Long.MAX_VALUE : splitLength;
        skipsLine = splitStart != 0;
        ended = splitLength == 0;
    }

    @Override
    public Chunk next() throws IOException {
        return reachedEnd() ? null : nextRecord(null);
    }

    @Override
    public boolean reachedEnd() {
        return ended;
    }

    /** Requires: the end is not reached. The chunk may be empty. */
    @Override
    public Chunk nextRecord(Chunk unused) throws IOException {
        byte[] bytes = spareBuffers.poll();
        if (bytes == null || bytes.length < carried.length) {
            bytes = new byte[Math.max(Chunk.USUAL_BYTES, carried.length)];
        }
        System.arraycopy(carried, 0, bytes, 0, carried.length);
        int size = ChunkReader.fill(stream, bytes, carried.length);
        int end = endOfLines(bytes, size);
        while (end == 0 && !ended) {
            bytes = grow(bytes);
            size = ChunkReader.fill(stream, bytes, size);
            end = endOfLines(bytes, size);
        }
        carried = Arrays.copyOfRange(bytes, end, ended ? end : size);
        reach -= end;
        int start = skipsLine ? afterLineFeed(bytes, 0, end) : 0;
        skipsLine = false;
        return new Chunk(bytes, start, end, ended);
    }

    /** The position behind the first line feed in the range, or 0 if it has none. */
    private static int afterLineFeed(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            if (bytes[i] == '\n') {
                return i + 1;
            }
        }
        return 0;
    }

    /** Notes whether the split ends there, and completes a file's last line. */
    private int endOfLines(byte[] bytes, int size) {
        int end = afterLineFeed(bytes, (int) Math.min(reach, size), size);
        ended = end != 0 || size < bytes.length;
        if (end != 0) {
            return end;
        }
        if (ended && size > 0 && bytes[size - 1] != '\n') {
            bytes[size] = '\n';
            return size + 1;
        }
        end = size;
        while (end > 0 && bytes[end - 1] != '\n') {
            end--;
        }
        return end;
    }

    private byte[] grow(byte[] bytes) throws IOException {
        if (bytes.length == MAX_CHUNK_BYTES) {
            throw new IOException("A line of " + currentSplit.getPath() + " exceeds 2 GiB.");
        }
        return Arrays.copyOf(bytes, (int) Math.min(2L * bytes.length, MAX_CHUNK_BYTES));
    }
}
