package millrace.columnar;

import java.io.IOException;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.table.data.RowData;

/** Writes one file. Once a call has failed, the file cannot be finished. */
public final class ParquetWriter implements AutoCloseable {
    ParquetWriter() {}

    /** Row kinds do not count. Keeps nothing of the batch. */
    public void write(BatchRef batch) throws IOException {
        throw new UnsupportedOperationException();
    }

    /** In order with the batches. Keeps nothing of the row. */
    public void write(RowData row) throws IOException {
        throw new UnsupportedOperationException();
    }

    /** The bytes that are written, and an estimate of those that are held. */
    public long size() {
        throw new UnsupportedOperationException();
    }

    /** Writes the rest and the footer, and frees the writer. */
    public WrittenFile finish() throws IOException {
        throw new UnsupportedOperationException();
    }

    /** Abandons a file that is not finished, with no footer. */
    @Override
    public void close() {}
}
