package millrace.runtime.aggregate;

import millrace.runtime.edge.BatchRef;

/** Answers Host::CallAggregates (core/host.h) for one operator. */
@SuppressWarnings("try") // A user's function may throw anything when it is closed.
public interface JvmAggregates extends AutoCloseable {
    void open() throws Exception;

    /** Returns how many of the rows it applied: at least one, if there is any. */
    int apply(BatchRef batch, long statesHandle) throws Exception;

    /** What the last {@link #apply} emitted, even if it threw. */
    BatchRef changes();
}
