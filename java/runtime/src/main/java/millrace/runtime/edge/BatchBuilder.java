package millrace.runtime.edge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import millrace.runtime.TypeJson;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * Turns rows into a batch by writing their demanded fields straight into native columns. It keeps
 * no reference to a row. The C++ half is jni/batch_builder.cc.
 */
public final class BatchBuilder implements AutoCloseable {
    /** The demand for all fields. */
    public static final String EVERYTHING = "true";

    /** The demand for none. */
    public static final String NOTHING = "false";

    private static final int CHUNK_BYTES = 32 << 10;

    private final int capacity;
    private final ColumnWriter[] writers;
    private final long kinds;
    private final long timestamps;
    private final long timestampNulls;
    private final Chunks chunks =
            new Chunks(CHUNK_BYTES, bytes -> allocate(this.handle, (int) bytes));

    private long handle;
    private int size;

    /**
     * @param demand which fields to convert, as C++'s Demand::FromJson reads it
     */
    public BatchBuilder(RowType type, String demand, int capacity) {
        this.capacity = capacity;
        handle =
                create(
                        TypeJson.of(type).toString().getBytes(UTF_8),
                        demand.getBytes(UTF_8),
                        capacity);
        long buffers = buffers(handle);
        long columns = UNSAFE.getLong(buffers + NativeMemory.BATCH_COLUMNS);
        long timestampColumn = UNSAFE.getLong(buffers + NativeMemory.BATCH_TIMESTAMPS);
        kinds = UNSAFE.getLong(buffers + NativeMemory.BATCH_KINDS);
        timestamps = UNSAFE.getLong(timestampColumn + NativeMemory.COLUMN_VALUES);
        timestampNulls = UNSAFE.getLong(timestampColumn + NativeMemory.COLUMN_NULLS);
        try {
            writers = ColumnWriter.forFields(type, columns, this);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public int size() {
        return size;
    }

    public boolean isFull() {
        return size == capacity || chunks.isFull();
    }

    public void add(RowData row) {
        if (size == capacity || handle == 0) {
            throw new IllegalStateException("The batch takes no more rows.");
        }
        ColumnWriter.writeFields(writers, row, size);
        UNSAFE.putByte(kinds + size, row.getRowKind().toByteValue());
        size++;
    }

    /** Adds the record's row, with the record's timestamp. */
    public void add(StreamRecord<?> record) {
        int row = size;
        add((RowData) record.getValue());
        if (record.hasTimestamp()) {
            UNSAFE.putLong(timestamps + 8L * row, record.getTimestamp());
            UNSAFE.putByte(timestampNulls + row, (byte) 0);
        }
    }

    /** The rows added so far. Valid until {@link #clear}. */
    public BatchRef build() {
        return new BatchRef(build(handle, size));
    }

    public void clear() {
        // A row that failed half way has written beyond `size`.
        clear(handle, Math.min(size + 1, capacity));
        size = 0;
        chunks.forget();
    }

    /** The address of room for a value's bytes. */
    long allocate(int bytes) {
        return chunks.allocate(bytes);
    }

    @Override
    public void close() {
        destroy(handle);
        handle = 0;
    }

    private static native long create(byte[] type, byte[] demand, int capacity);

    private static native long buffers(long handle);

    private static native long allocate(long handle, int bytes);

    private static native long build(long handle, int size);

    private static native void clear(long handle, int size);

    private static native void destroy(long handle);
}
