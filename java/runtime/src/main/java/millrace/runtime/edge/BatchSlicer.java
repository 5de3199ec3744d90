package millrace.runtime.edge;

/** Takes some of the rows of batches. The C++ half is jni/batch_slicer.cc. */
public final class BatchSlicer implements AutoCloseable {
    private long handle = create();

    /**
     * Consecutive rows, which are not copied. Valid until the next call, and while the batch is.
     */
    public BatchRef slice(BatchRef batch, int first, int count) {
        return count == batch.size()
                ? batch
                : new BatchRef(slice(handle, batch.address(), first, count));
    }

    /** The rows that {@code count} of {@code rows} name, from {@code first} on. Valid as above. */
    public BatchRef gather(BatchRef batch, int[] rows, int first, int count) {
        return new BatchRef(gather(handle, batch.address(), rows, first, count));
    }

    @Override
    public void close() {
        destroy(handle);
        handle = 0;
    }

    private static native long create();

    private static native long slice(long handle, long batch, int first, int count);

    private static native long gather(long handle, long batch, int[] rows, int first, int count);

    private static native void destroy(long handle);
}
