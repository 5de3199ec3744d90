package millrace.columnar;

import millrace.runtime.edge.BatchRef;

/**
 * A batch that owns its memory, so that a fetcher's thread can hand it to the task's. It outlives
 * its reader, but not its scan. Flink drops the fetches of a task that ends; the scan frees those.
 */
public interface DecodedBatch extends AutoCloseable {
    /** Insertions, stamped with the smallest long, as Flink's sources do. It may be empty. */
    BatchRef rows();

    /**
     * What to give {@link FileRequest#skip} to go on after this batch. It includes the rows that
     * this request skipped.
     */
    long progress();

    /** Gives the memory back to the scan. From any thread; harmless if the scan is closed. */
    @Override
    void close();
}
