package millrace.delta.sink;

import java.io.IOException;
import java.io.OutputStream;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.table.data.RowData;

/** Turns rows into Parquet, for all the open files of one writer. */
interface Encoding extends AutoCloseable {
    /** Writes one file. */
    interface Encoder {
        void write(RowData row) throws IOException;

        void write(BatchRef batch) throws IOException;

        /** About how large the file would be if it ended now. */
        long size();

        /** What finishing it would free of the memory that {@link #isFull} is about. */
        long heldBytes();

        /** Returns the statistics, in the log's JSON. */
        String finish() throws IOException;
    }

    Encoder open(OutputStream out) throws IOException;

    /** Whether a file must be finished to free memory. */
    boolean isFull();

    /** Abandons the files that are not finished. */
    @Override
    void close();
}
