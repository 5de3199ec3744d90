package millrace.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** Reads the bytes of one split. */
interface ChunkReader extends Closeable {
    /** The JDK reads through a temporary buffer of this size, which then stays in the cache. */
    int READ_BYTES = 1 << 16;

    /** Null at the end. A chunk may be empty. */
    Chunk next() throws IOException;

    /** Returns the size, which is less than the buffer's only at the end of the stream. */
    static int fill(InputStream stream, byte[] bytes, int from) throws IOException {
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
}
