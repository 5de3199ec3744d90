package millrace.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import millrace.runtime.edge.BatchRef;

/** Brings together the rows of a batch that have the same partition values. For one thread. */
final class PartitionSorter implements AutoCloseable {
    private final int[] groupEnds = new int[BatchRef.MAX_ROWS];

    private long handle;

    PartitionSorter(int[] partitionFields) {
        handle = create(Arrays.toString(partitionFields).getBytes(UTF_8));
    }

    /** The result lasts as long as the batch, and until the next call. */
    BatchRef sort(BatchRef batch) {
        return new BatchRef(sort(handle, batch.address(), groupEnds));
    }

    /** The position behind a group's rows. That of the last group is the size of the batch. */
    int end(int group) {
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
