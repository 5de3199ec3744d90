package millrace.columnar;

import java.io.IOException;
import java.util.Optional;
import org.apache.flink.table.types.logical.RowType;

/** All the Parquet files that one source's reader reads. */
public final class ParquetScan implements AutoCloseable {
    /** Why such rows cannot be read, as a phrase for EXPLAIN. Loads no library. */
    public static Optional<String> refusal(RowType type, Conventions conventions) {
        throw new UnsupportedOperationException();
    }

    /** On the task's thread, whose memory budget it takes. */
    public ParquetScan(RowType type, String demand, int batchSize, Conventions conventions)
            throws IOException {
        throw new UnsupportedOperationException();
    }

    /** On any thread. Takes the input, and closes it also if it fails. */
    public ParquetReader open(RandomInput input, FileRequest request) throws IOException {
        throw new UnsupportedOperationException();
    }

    /** Frees all its batches. A reader that is in use on another thread fails from then on. */
    @Override
    public void close() {}
}
