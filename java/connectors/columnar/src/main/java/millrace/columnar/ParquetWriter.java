package millrace.columnar;

import java.io.IOException;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.table.data.RowData;

/** Writes one file. Once a call has failed, the file cannot be finished. */
public final class ParquetWriter implements AutoCloseable {
    private final ParquetWriters owner;
    private final long file;
    private WrittenFile written;

    ParquetWriter(ParquetWriters owner, long file) {
        this.owner = owner;
        this.file = file;
    }

    /** Row kinds do not count. Keeps nothing of the batch. */
    public void write(BatchRef batch) throws IOException {
        owner.write(file, batch);
    }

    /**
     * In order with the batches. Keeps nothing of the row. Rows are gathered, so a later call for
     * any file of the same {@link ParquetWriters} may throw what is wrong with one.
     */
    public void write(RowData row) throws IOException {
        owner.write(file, row);
    }

    /**
     * The bytes that are written, and an estimate of those that are held. Once the file is
     * finished, its size.
     */
    public long size() {
        return written != null ? written.bytes : owner.size(file);
    }

    /** Writes the rest and the footer, and frees the writer. */
    public WrittenFile finish() throws IOException {
        written = owner.finish(file);
        return written;
    }

    /** Abandons a file that is not finished, with no footer. */
    @Override
    public void close() {
        owner.abandon(file);
    }
}
