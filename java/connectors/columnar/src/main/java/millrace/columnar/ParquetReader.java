package millrace.columnar;

import java.io.Closeable;
import java.io.IOException;

/** Reads one file, for one thread at a time. */
public final class ParquetReader implements Closeable {
    ParquetReader() {}

    /**
     * The next batch, or null at the end. It never waits for a batch to be closed.
     *
     * @throws UnsupportedFileException for a corrupt file too; what the input throws passes through
     */
    public DecodedBatch read() throws IOException {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() throws IOException {}
}
