package millrace.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import millrace.runtime.NativeLibrary;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.table.data.RowData;

/**
 * All the Parquet files that one sink's writer has open. Together they keep to the memory budget:
 * when it is spent, the largest end their row groups early. For the task's thread only. The C++
 * half is jni/columnar/parquet_writers_jni.cc.
 */
public final class ParquetWriters implements AutoCloseable {
    /** G1 treats an array of twice this size as humongous. */
    private static final int BUFFER_BYTES = 256 << 10;

    private static final int GATHERED_ROWS = 1024;
    private static final long NO_FILE = -1;

    private final WriteSpec spec;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final Map<Long, OutputStream> streams = new HashMap<>();
    private long handle;

    // The last rows, which are all for one file. One builder for each file would cost too much.
    private BatchBuilder rows;
    private long fileOfRows = NO_FILE;

    public ParquetWriters(WriteSpec spec) throws IOException {
        Optional<String> refusal = spec.refusal();
        if (refusal.isPresent()) {
            throw new IllegalArgumentException("Millrace cannot write " + refusal.get() + ".");
        }
        NativeLibrary.loadArrow();
        this.spec = spec;
        handle = create(spec.toJson().getBytes(UTF_8));
    }

    /** The stream stays the caller's to flush and close. */
    public ParquetWriter open(OutputStream out) throws IOException {
        if (handle == 0) {
            throw new IOException("The Parquet writers are closed.");
        }
        long file = openFile(handle);
        streams.put(file, out);
        return new ParquetWriter(this, file);
    }

    void write(long file, BatchRef batch) throws IOException {
        writeRowsOf(file);
        writeBatch(handle, file, batch.address(), buffer);
    }

    void write(long file, RowData row) throws IOException {
        if (file != fileOfRows) {
            requireOpen(file);
            writeRows();
        }
        if (rows == null) {
            rows = new BatchBuilder(spec.type, spec.demand(), GATHERED_ROWS);
        }
        fileOfRows = file;
        try {
            rows.add(row);
        } catch (Throwable e) {
            abandon(file);
            throw e;
        }
        if (rows.isFull()) {
            writeRows();
        }
    }

    long size(long file) {
        try {
            writeRowsOf(file);
            return fileSize(handle, file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    WrittenFile finish(long file) throws IOException {
        try {
            writeRowsOf(file);
            return finishFile(handle, file, buffer);
        } finally {
            abandon(file);
        }
    }

    void abandon(long file) {
        if (file == fileOfRows) {
            dropRows();
        }
        if (streams.remove(file) != null) {
            abandonFile(handle, file);
        }
    }

    private void requireOpen(long file) throws IOException {
        if (!streams.containsKey(file)) {
            throw new IOException("The Parquet file is closed, or a write to it has failed.");
        }
    }

    private void writeRowsOf(long file) throws IOException {
        requireOpen(file);
        if (file == fileOfRows) {
            writeRows();
        }
    }

    private void writeRows() throws IOException {
        if (fileOfRows == NO_FILE) {
            return;
        }
        try {
            writeBatch(handle, fileOfRows, rows.build().address(), buffer);
        } catch (Throwable e) {
            abandon(fileOfRows);
            throw e;
        }
        dropRows();
    }

    private void dropRows() {
        fileOfRows = NO_FILE;
        rows.clear();
    }

    /** Called by C++. */
    private void drain(long file, int size) throws IOException {
        streams.get(file).write(buffer, 0, size);
    }

    /** Abandons the files that are not finished. */
    @Override
    public void close() {
        streams.clear();
        fileOfRows = NO_FILE;
        if (rows != null) {
            rows.close();
        }
        destroy(handle);
        handle = 0;
    }

    private static native long create(byte[] spec);

    private static native long openFile(long handle);

    private native void writeBatch(long handle, long file, long batch, byte[] buffer)
            throws IOException;

    private static native long fileSize(long handle, long file) throws IOException;

    private native WrittenFile finishFile(long handle, long file, byte[] buffer) throws IOException;

    private static native void abandonFile(long handle, long file);

    private static native void destroy(long handle);
}
