package millrace.runtime.edge;

import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import java.util.Objects;

/** The offsets of C++'s Batch and Column, which jni/java_layout.cc asserts, and byte copies. */
public final class NativeMemory {
    static final int BATCH_COLUMNS = 0;
    static final int BATCH_KINDS = 8;
    static final int BATCH_TIMESTAMPS = 16;
    static final int BATCH_COLUMN_COUNT = 24;
    static final int BATCH_SIZE = 28;
    static final int BATCH_BYTES = 32;

    static final int COLUMN_VALUES = 0;
    static final int COLUMN_NULLS = 8;
    static final int COLUMN_NANOS = 16;
    static final int COLUMN_FIELDS = 24;
    static final int COLUMN_JAVA_OBJECTS = 37;
    static final int COLUMN_BYTES = 40;

    public static final int VIEW_SIZE = 0;
    public static final int VIEW_DATA = 8;
    public static final int VIEW_BYTES = 16;

    private static final int MAX_WORDWISE_BYTES = 128;
    private static final long BYTE_ARRAY_BASE = UNSAFE.arrayBaseOffset(byte[].class);

    private NativeMemory() {}

    /** The address of an element of an array of columns. */
    static long columnAt(long columns, int index) {
        return columns + (long) index * COLUMN_BYTES;
    }

    public static byte[] read(long address, int size) {
        byte[] bytes = new byte[size];
        UNSAFE.copyMemory(null, address, bytes, BYTE_ARRAY_BASE, size);
        return bytes;
    }

    public static void read(long address, int size, byte[] to, int offset) {
        Objects.checkFromIndexSize(offset, size, to.length);
        UNSAFE.copyMemory(null, address, to, BYTE_ARRAY_BASE + offset, size);
    }

    public static void write(byte[] bytes, int offset, int size, long address) {
        if (offset < 0 || size < 0 || size > bytes.length - offset) {
            throw new IndexOutOfBoundsException("A binary value reaches beyond its segment.");
        }
        long from = BYTE_ARRAY_BASE + offset;
        if (size < Long.BYTES || size > MAX_WORDWISE_BYTES) {
            UNSAFE.copyMemory(bytes, from, null, address, size);
            return;
        }
        // The last word overlaps the one before, which spares the branches on a length's low bits.
        long last = size - Long.BYTES;
        for (long i = 0; i < last; i += Long.BYTES) {
            UNSAFE.putLong(address + i, UNSAFE.getLong(bytes, from + i));
        }
        UNSAFE.putLong(address + last, UNSAFE.getLong(bytes, from + last));
    }
}
