package millrace.runtime.edge;

/** Cuts consecutive rows out of batches, without copying. The C++ half is jni/batch_slicer.cc. */
public final class BatchSlicer implements AutoCloseable {
    private long handle = create();

    /** Valid until the next call, and while the batch is. */
    public BatchRef slice(BatchRef batch, int first, int count) {
        return count == batch.size()
                ? batch
                : new BatchRef(slice(handle, batch.address(), first, count));
    }

    @Override
    public void close() {
        destroy(handle);
        handle = 0;
    }

    private static native long create();

    private static native long slice(long handle, long batch, int first, int count);

    private static native void destroy(long handle);
}
