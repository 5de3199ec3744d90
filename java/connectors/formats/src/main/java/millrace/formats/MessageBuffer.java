package millrace.formats;

import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import millrace.runtime.edge.Chunks;
import millrace.runtime.edge.NativeMemory;

/** Copies of messages in native memory, for a {@link MessageDecoder}. For one thread. */
public final class MessageBuffer implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 << 10;

    private final int capacity;
    private final long views;
    private final Chunks chunks = new Chunks(CHUNK_BYTES, bytes -> allocate(this.handle, bytes));

    private long handle;
    private int size;

    public MessageBuffer(int capacity) {
        this.capacity = capacity;
        handle = create(capacity);
        views = views(handle);
    }

    public int size() {
        return size;
    }

    public boolean isFull() {
        return size == capacity || chunks.isFull();
    }

    /** The message may be null. */
    public void add(byte[] message) {
        if (size == capacity || handle == 0) {
            throw new IllegalStateException("The buffer takes no more messages.");
        }
        long address = message == null ? 0 : copy(message);
        long view = viewAt(size++);
        UNSAFE.putLong(view + NativeMemory.VIEW_SIZE, message == null ? 0 : message.length);
        UNSAFE.putLong(view + NativeMemory.VIEW_DATA, address);
    }

    /** Ends the life of the batches that were decoded from the messages. */
    public void clear() {
        if (handle != 0) {
            reset(handle);
        }
        size = 0;
        chunks.forget();
    }

    long viewAt(int message) {
        return views + (long) message * NativeMemory.VIEW_BYTES;
    }

    private long copy(byte[] message) {
        long address = chunks.allocate(message.length + 1L);
        NativeMemory.write(message, 0, message.length, address);
        UNSAFE.putByte(address + message.length, (byte) '\n');
        return address;
    }

    @Override
    public void close() {
        destroy(handle);
        handle = 0;
        clear();
    }

    private static native long create(int capacity);

    private static native long views(long handle);

    private static native long allocate(long handle, long size);

    private static native void reset(long handle);

    private static native void destroy(long handle);
}
