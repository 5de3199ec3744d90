package millrace.files;

import java.io.IOException;
import java.util.Arrays;
import java.util.Queue;
import org.apache.flink.api.common.io.FileInputFormat;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.FileInputSplit;

/**
 * Reads a split in chunks of whole lines. Flink's own FileInputFormat opens and inflates the file.
 *
 * <p>Flink counterpart: DelimitedInputFormat. A split owns the lines that start behind its first
 * byte and no later than the byte behind its last; the first line goes to the first split.
 */
final class LineChunkReader extends FileInputFormat<LineChunk> {
    private static final long serialVersionUID = 1L;

    private static final int CHUNK_BYTES = 1 << 20;
    private static final int MAX_CHUNK_BYTES = Integer.MAX_VALUE - 16;

    /** The JDK reads through a temporary buffer of this size, which then stays in the cache. */
    private static final int READ_BYTES = 1 << 16;

    private final transient Queue<byte[]> spareBuffers;

    /** What was read of the next chunk's first line. */
    private byte[] carried = new byte[0];

    /** From the next chunk's first byte to the last place where a line of the split may start. */
    private long reach;

    private boolean skipsLine;
    private boolean ended;

    /** Another thread may {@link #recycle} into {@code spareBuffers}. */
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

    void recycle(LineChunk chunk) {
        if (chunk.bytes.length == CHUNK_BYTES) {
            spareBuffers.add(chunk.bytes);
        }
    }

    @Override
    public boolean reachedEnd() {
        return ended;
    }

    /** Requires: the end is not reached. The chunk may be empty. */
    @Override
    public LineChunk nextRecord(LineChunk unused) throws IOException {
        byte[] bytes = spareBuffers.poll();
        if (bytes == null || bytes.length < carried.length) {
            bytes = new byte[Math.max(CHUNK_BYTES, carried.length)];
        }
        System.arraycopy(carried, 0, bytes, 0, carried.length);
        int size = fill(bytes, carried.length);
        int end = endOfLines(bytes, size);
        while (end == 0 && !ended) {
            bytes = grow(bytes);
            size = fill(bytes, size);
            end = endOfLines(bytes, size);
        }
        carried = Arrays.copyOfRange(bytes, end, ended ? end : size);
        reach -= end;
        int start = skipsLine ? LineChunk.afterLineFeed(bytes, 0, end) : 0;
        skipsLine = false;
        return new LineChunk(bytes, start, end);
    }

    /** Returns the size, which is less than the buffer's only at the end of the file. */
    private int fill(byte[] bytes, int from) throws IOException {
        int size = from;
        while (size < bytes.length) {
            int read = stream.read(bytes, size, Math.min(READ_BYTES, bytes.length - size));
            if (read < 0) {
                break;
            }
            size += read;
        }
        return size;
    }

    /** Notes whether the split ends there, and completes a file's last line. */
    private int endOfLines(byte[] bytes, int size) {
        int end = LineChunk.afterLineFeed(bytes, (int) Math.min(reach, size), size);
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
