package millrace.runtime.edge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Brings together the rows of a batch that have the same partition values. For one thread. */
public final class PartitionSorter implements AutoCloseable {
    private final int[] groupEnds = new int[BatchRef.MAX_ROWS];

    private long handle;

    public PartitionSorter(int[] partitionFields) {
        handle = create(Arrays.toString(partitionFields).getBytes(UTF_8));
    }

    /** The result lasts as long as the batch, and until the next call. */
    public BatchRef sort(BatchRef batch) {
        return new BatchRef(sort(handle, batch.address(), groupEnds));
    }

    /** The position behind a group's rows. That of the last group is the size of the batch. */
    public int end(int group) {
        return groupEnds[group];
    }

    @Override
    public void close() {
        destroy(handle);
        handle = 0;
    }

    private static native long create(byte[] fields);

    private static native long sort(long handle, long batch, int[] groupEnds);

    private static native void destroy(long handle);
}
