package millrace.files;

import java.io.IOException;
import java.io.Serializable;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * Writes one task's files in some format, from inside Flink's buckets. It hands them runs: records
 * that read as one row of a partition, and that its own writer in the bucket takes for many.
 */
interface FileEncoder extends AutoCloseable {
    /** What a plan holds in its place. */
    interface Factory extends Serializable {
        /**
         * @param stock Flink's Encoder or BulkWriter.Factory of the sink's rows
         */
        FileEncoder create(Object stock) throws IOException;
    }

    /** What the buckets use in place of Flink's object. It takes ordinary rows too. */
    Object fileWriter();

    /** The batch of the calls that follow. */
    void pointTo(BatchRef batch);

    /** Requires: those rows share a bucket. */
    void write(BatchRows rows, int first, int end, ThrowingConsumer<RowData, Exception> buckets)
            throws Exception;
}
