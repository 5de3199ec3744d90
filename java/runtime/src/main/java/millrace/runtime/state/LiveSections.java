package millrace.runtime.state;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.flink.core.fs.CloseableRegistry;

/** Reads a snapshot of a running store, which the caller owns. A stream ends with its section. */
final class LiveSections extends InputStream implements Sections {
    private final long snapshot;
    private final CloseableRegistry checkpoint;
    private final byte[] buffer = new byte[256 << 10];

    private int keyGroup;
    private int position;
    private int size;

    /** Reading fails once {@code checkpoint} is closed. */
    LiveSections(long snapshot, CloseableRegistry checkpoint) {
        this.snapshot = snapshot;
        this.checkpoint = checkpoint;
    }

    static IOException cancelled() {
        return new IOException("The checkpoint was cancelled.");
    }

    @Override
    public InputStream open(int keyGroup) throws IOException {
        // The last section may have ended with the buffer, and so without saying so.
        transferTo(OutputStream.nullOutputStream());
        this.keyGroup = keyGroup;
        fill();
        return this;
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? Byte.toUnsignedInt(buffer[position++]) : -1;
    }

    @Override
    public int read(byte[] to, int offset, int limit) throws IOException {
        if (!hasMore()) {
            return -1;
        }
        int count = Math.min(limit, size - position);
        System.arraycopy(buffer, position, to, offset, count);
        position += count;
        return count;
    }

    @Override
    public long transferTo(OutputStream out) throws IOException {
        long total = 0;
        for (; hasMore(); position = size) {
            out.write(buffer, position, size - position);
            total += size - position;
        }
        return total;
    }

    private boolean hasMore() throws IOException {
        if (position == buffer.length) {
            fill();
        }
        return position < size;
    }

    private void fill() throws IOException {
        if (checkpoint.isClosed()) {
            throw cancelled();
        }
        size = NativeSnapshots.read(snapshot, keyGroup, buffer);
        position = 0;
    }
}
