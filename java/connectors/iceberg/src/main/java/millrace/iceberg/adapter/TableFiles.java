package millrace.iceberg.adapter;

import java.io.IOException;
import millrace.runtime.edge.BatchRef;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.io.WriteResult;

/** The files of one subtask. Closing deletes those that were not completed. */
interface TableFiles extends AutoCloseable {
    /** The partition is null in a table without any. */
    void write(PartitionKey partition, BatchRef rows) throws IOException;

    /** Finishes all files, and begins anew. A file is named only once its stream has closed. */
    WriteResult complete() throws IOException;
}
