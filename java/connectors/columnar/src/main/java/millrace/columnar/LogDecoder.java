package millrace.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import millrace.runtime.NativeLibrary;
import millrace.runtime.TypeJson;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.table.types.logical.RowType;

/**
 * Makes batches of the Arrow record batches in a Fluss log: {@link #begin}, then {@link #load} and
 * {@link #append} for each, then {@link #finish}. The C++ half is columnar/ipc/log_decoder.h. For
 * one thread, whose memory budget it takes.
 */
public final class LogDecoder implements AutoCloseable {
    private long handle;

    public LogDecoder(RowType type, String demand) throws IOException {
        NativeLibrary.loadArrow();
        handle = create(json(type), demand.getBytes(UTF_8));
    }

    /**
     * Gives a number to a row type that log batches have.
     *
     * @param origins for each of our fields, which of the stored it is, or -1 for NULL
     */
    public int addSchema(RowType stored, int[] origins) {
        return addSchema(handle, json(stored), Arrays.toString(origins).getBytes(UTF_8));
    }

    /**
     * @param continued whether the first rows are of the log batch that was loaded last
     */
    public void begin(boolean continued) {
        begin(handle, continued);
    }

    /**
     * @param records on the heap, and copied: a change type per row if it {@code hasChanges}, and
     *     then an Arrow IPC message
     */
    public void load(int schema, int rows, boolean hasChanges, ByteBuffer records) {
        int start = records.arrayOffset() + records.position();
        load(handle, schema, rows, hasChanges, records.array(), start, records.remaining());
    }

    /** False if the rows are for Fluss's code to read. The batch is then given up. */
    public boolean append(int first, int count, long timestamp) {
        return append(handle, first, count, timestamp);
    }

    /** Valid until the next {@link #begin}. */
    public BatchRef finish() {
        return new BatchRef(finish(handle));
    }

    @Override
    public void close() {
        destroy(handle);
        handle = 0;
    }

    private static byte[] json(RowType type) {
        return TypeJson.of(type).toString().getBytes(UTF_8);
    }

    private static native long create(byte[] type, byte[] demand);

    private static native int addSchema(long handle, byte[] type, byte[] origins);

    private static native void begin(long handle, boolean continued);

    private static native void load(
            long handle,
            int schema,
            int rows,
            boolean hasChanges,
            byte[] bytes,
            int start,
            int size);

    private static native boolean append(long handle, int first, int count, long timestamp);

    private static native long finish(long handle);

    private static native void destroy(long handle);
}
