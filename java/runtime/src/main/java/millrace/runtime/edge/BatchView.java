package millrace.runtime.edge;

import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

/**
 * Shows fields of a batch, nested ones too, as a batch of their own in which all records have one
 * timestamp. No value is copied. For one thread.
 */
public final class BatchView implements AutoCloseable {
    private final int[][] paths;
    private final long stampColumn;
    private final long stamps;
    private final long columns;

    private long view;
    private long stamp;

    /** Each path is of positions in a batch, and in the rows within it. */
    public BatchView(int[][] paths) {
        this.paths = paths.clone();
        long bytes =
                NativeMemory.BATCH_BYTES
                        + (long) Long.BYTES * BatchRef.MAX_ROWS
                        + NativeMemory.columnAt(0, paths.length + 1);
        view = UNSAFE.allocateMemory(bytes);
        UNSAFE.setMemory(view, bytes, (byte) 0);
        stamps = view + NativeMemory.BATCH_BYTES;
        stampColumn = stamps + (long) Long.BYTES * BatchRef.MAX_ROWS;
        columns = NativeMemory.columnAt(stampColumn, 1);
    }

    /** Valid until the next call, and while the batch is. Requires: its records have timestamps. */
    public BatchRef of(BatchRef batch, long timestamp) {
        long all = UNSAFE.getLong(batch.address() + NativeMemory.BATCH_COLUMNS);
        for (int i = 0; i < paths.length; i++) {
            // Where a row is NULL so are its fields, which therefore can stand alone.
            long column = NativeMemory.columnAt(all, paths[i][0]);
            for (int depth = 1; depth < paths[i].length; depth++) {
                long fields = UNSAFE.getLong(column + NativeMemory.COLUMN_FIELDS);
                column = NativeMemory.columnAt(fields, paths[i][depth]);
            }
            UNSAFE.copyMemory(column, NativeMemory.columnAt(columns, i), NativeMemory.COLUMN_BYTES);
        }
        if (timestamp != stamp) {
            stamp = timestamp;
            for (long row = 0; row < BatchRef.MAX_ROWS; row++) {
                UNSAFE.putLong(stamps + Long.BYTES * row, timestamp);
            }
        }
        long timestamps = UNSAFE.getLong(batch.address() + NativeMemory.BATCH_TIMESTAMPS);
        UNSAFE.copyMemory(timestamps, stampColumn, NativeMemory.COLUMN_BYTES);
        UNSAFE.putLong(stampColumn + NativeMemory.COLUMN_VALUES, stamps);
        UNSAFE.copyMemory(batch.address(), view, NativeMemory.BATCH_BYTES);
        UNSAFE.putLong(view + NativeMemory.BATCH_COLUMNS, columns);
        UNSAFE.putLong(view + NativeMemory.BATCH_TIMESTAMPS, stampColumn);
        UNSAFE.putInt(view + NativeMemory.BATCH_COLUMN_COUNT, paths.length);
        return new BatchRef(view);
    }

    @Override
    public void close() {
        UNSAFE.freeMemory(view);
        view = 0;
    }
}
