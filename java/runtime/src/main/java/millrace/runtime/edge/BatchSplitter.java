package millrace.runtime.edge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import java.util.Arrays;
import java.util.function.Consumer;
import millrace.runtime.TypeJson;
import org.apache.flink.table.types.logical.RowType;

/** Cuts batches into what one network edge sends. The C++ half is operators/exchange.cc. */
public final class BatchSplitter implements AutoCloseable {
    // C++'s ExchangePart, of which a list ends with an empty one.
    private static final int PART_ROWS = 0;
    private static final int PART_SIZE = 8;
    private static final int PART_CHANNEL = 12;
    private static final int PART_BYTES = 16;

    private long handle;
    private int singleRows;

    /** With one channel, batches are only cut to size and the keys are ignored. */
    public BatchSplitter(RowType type, int[] keys, int maxParallelism, int channels) {
        handle =
                create(
                        TypeJson.of(type).toString().getBytes(UTF_8),
                        Arrays.toString(keys).getBytes(UTF_8),
                        maxParallelism,
                        channels);
    }

    /** Makes a part of each of the next rows. */
    public void sendSingly(int rows) {
        singleRows = rows;
    }

    /** Returns the number of parts. Each is fit only to be partitioned and serialized. */
    public int split(BatchRef batch, Consumer<BatchRef> send) {
        long part = split(handle, batch.address());
        int count = 0;
        for (; UNSAFE.getInt(part + PART_SIZE) != 0; part += PART_BYTES) {
            long rows = UNSAFE.getLong(part + PART_ROWS);
            int channel = UNSAFE.getInt(part + PART_CHANNEL);
            for (int left = UNSAFE.getInt(part + PART_SIZE); left > 0; count++) {
                int size = singleRows > 0 ? 1 : left;
                singleRows = Math.max(0, singleRows - 1);
                send.accept(new BatchRef(batch.address(), size, rows, channel));
                rows += (long) size * Integer.BYTES;
                left -= size;
            }
        }
        return count;
    }

    @Override
    public void close() {
        destroy(handle);
        handle = 0;
    }

    private static native long create(byte[] type, byte[] keys, int maxParallelism, int channels);

    private static native long split(long handle, long batch);

    private static native void destroy(long handle);
}
