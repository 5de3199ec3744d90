package millrace.columnar;

import java.io.IOException;
import java.util.Arrays;
import java.util.PrimitiveIterator;

/** What C++ asks of a file while it reads it. Called by jni/columnar/reading_jni.cc. */
final class InputCallbacks {
    private static final int DELETED_PER_CALL = 4096;

    private final RandomInput input;
    private final PrimitiveIterator.OfLong deleted;

    /** Grows as needed, and passes from file to file. */
    byte[] buffer;

    InputCallbacks(RandomInput input, PrimitiveIterator.OfLong deleted, byte[] buffer) {
        this.input = input;
        this.deleted = deleted;
        this.buffer = buffer;
    }

    long length() throws IOException {
        return input.length();
    }

    byte[] read(long position, int size) throws IOException {
        if (buffer.length < size) {
            buffer = new byte[Integer.highestOneBit(2 * size - 1)];
        }
        input.read(position, buffer, size);
        return buffer;
    }

    /** The next positions of deleted rows. None at the end. */
    long[] deleted() {
        if (deleted == null) {
            return new long[0];
        }
        long[] positions = new long[DELETED_PER_CALL];
        int count = 0;
        while (count < positions.length && deleted.hasNext()) {
            positions[count++] = deleted.nextLong();
        }
        return count == positions.length ? positions : Arrays.copyOf(positions, count);
    }
}
