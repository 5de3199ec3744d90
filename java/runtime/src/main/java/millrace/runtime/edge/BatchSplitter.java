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
    private static final int PART_BATCH = 0;
    private static final int PART_ROWS = 8;
    private static final int PART_SIZE = 16;
    private static final int PART_CHANNEL = 20;
    private static final int PART_BYTES = 24;

    private long handle;
    private int singleRows;

    /** For one channel: batches are only cut to size. */
    public BatchSplitter(RowType type, int partRows) {
        this(type, new int[0], 1, 1, partRows);
    }

    public BatchSplitter(RowType type, int[] keys, int maxParallelism, int channels, int partRows) {
        handle =
                create(
                        TypeJson.of(type).toString().getBytes(UTF_8),
                        Arrays.toString(keys).getBytes(UTF_8),
                        maxParallelism,
                        channels,
                        partRows);
    }

    /** Makes a part of each of the next rows. */
    public void sendSingly(int rows) {
        singleRows = rows;
    }

    public boolean sendsSingly() {
        return singleRows > 0;
    }

    /**
     * Returns the number of parts. Each is fit only to be partitioned and serialized. Requires that
     * no rows are held.
     */
    public int split(BatchRef batch, Consumer<BatchRef> send) {
        return sendParts(split(handle, batch.address()), send);
    }

    /** Keeps the rows. If it returns true there are enough, and {@link #release} must follow. */
    public boolean hold(BatchRef batch) {
        return hold(handle, batch.address());
    }

    /** Splits all held rows together. Requires that there are some. */
    public void release(Consumer<BatchRef> send) {
        sendParts(release(handle), send);
    }

    private int sendParts(long first, Consumer<BatchRef> send) {
        int count = 0;
        for (long part = first; UNSAFE.getInt(part + PART_SIZE) != 0; part += PART_BYTES) {
            long batch = UNSAFE.getLong(part + PART_BATCH);
            long rows = UNSAFE.getLong(part + PART_ROWS);
            int channel = UNSAFE.getInt(part + PART_CHANNEL);
            for (int left = UNSAFE.getInt(part + PART_SIZE); left > 0; count++) {
                int size = singleRows > 0 ? 1 : left;
                singleRows = Math.max(0, singleRows - 1);
                send.accept(new BatchRef(batch, size, rows, channel));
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

    private static native long create(
            byte[] type, byte[] keys, int maxParallelism, int channels, int partRows);

    private static native long split(long handle, long batch);

    private static native boolean hold(long handle, long batch);

    private static native long release(long handle);

    private static native void destroy(long handle);
}
