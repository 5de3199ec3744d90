package millrace.columnar;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import millrace.runtime.edge.BatchRef;

/** The memory of a scan's batches, which goes to and fro between two threads. */
final class BatchPool {
    private static final int MOST_SPARE = 16;

    private final Deque<Long> spare = new ArrayDeque<>();
    private final Set<Lent> lent = new HashSet<>();
    private boolean closed;

    /** A batch to fill, which is the caller's until it calls {@link #lend} or {@link #put}. */
    synchronized long take() {
        return spare.isEmpty() ? NativeReading.createBatch() : spare.pop();
    }

    synchronized void put(long batch) {
        if (closed || spare.size() == MOST_SPARE) {
            NativeReading.destroyBatch(batch);
        } else {
            NativeReading.clearBatch(batch);
            spare.push(batch);
        }
    }

    /** Null if the pool is closed, and the batch is then still the caller's. */
    synchronized DecodedBatch lend(long batch, long progress) {
        if (closed) {
            return null;
        }
        Lent result = new Lent(batch, progress);
        lent.add(result);
        return result;
    }

    synchronized void close() {
        closed = true;
        spare.forEach(NativeReading::destroyBatch);
        spare.clear();
        lent.forEach(batch -> NativeReading.destroyBatch(batch.handle));
        lent.clear();
    }

    private final class Lent implements DecodedBatch {
        final long handle;
        private final long progress;
        private final BatchRef rows;

        Lent(long handle, long progress) {
            this.handle = handle;
            this.progress = progress;
            rows = new BatchRef(NativeReading.rows(handle));
        }

        @Override
        public BatchRef rows() {
            synchronized (BatchPool.this) {
                if (!lent.contains(this)) {
                    throw new IllegalStateException("The batch or its scan is closed.");
                }
            }
            return rows;
        }

        @Override
        public long progress() {
            return progress;
        }

        @Override
        public void close() {
            synchronized (BatchPool.this) {
                if (lent.remove(this)) {
                    put(handle);
                }
            }
        }
    }
}
