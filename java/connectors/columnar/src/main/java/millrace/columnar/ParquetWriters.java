package millrace.columnar;

import java.io.IOException;
import java.io.OutputStream;

/**
 * All the Parquet files that one sink's writer has open. Together they keep to the memory budget:
 * when it is spent, the largest end their row groups early. For the task's thread only.
 */
public final class ParquetWriters implements AutoCloseable {
    public ParquetWriters(WriteSpec spec) throws IOException {
        throw new UnsupportedOperationException();
    }

    /** The stream stays the caller's to flush and close. */
    public ParquetWriter open(OutputStream out) throws IOException {
        throw new UnsupportedOperationException();
    }

    /** Abandons the files that are not finished. */
    @Override
    public void close() {}
}
