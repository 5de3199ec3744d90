package millrace.formats;

import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import millrace.runtime.edge.NativeMemory;

/** Copies of messages in native memory, for a {@link MessageDecoder}. For one thread. */
public final class MessageBuffer implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 << 10;

    /** Large messages make short batches, to bound the memory of all that follows. */
    private static final long FULL_BYTES = 4 << 20;

    private final int capacity;
    private final long views;

    private long handle;
    private int size;
    private long nextByte;
    private long chunkEnd;
    private long allocatedBytes;

    public MessageBuffer(int capacity) {
        this.capacity = capacity;
        handle = create(capacity);
        views = views(handle);
    }

    public int size() {
        return size;
    }

    public boolean isFull() {
        return size == capacity || allocatedBytes >= FULL_BYTES;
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
        nextByte = 0;
        chunkEnd = 0;
        allocatedBytes = 0;
    }

    long viewAt(int message) {
        return views + (long) message * NativeMemory.VIEW_BYTES;
    }

    private long copy(byte[] message) {
        if (message.length >= chunkEnd - nextByte) {
            long chunk = Math.max(message.length + 1L, CHUNK_BYTES);
            nextByte = allocate(handle, chunk);
            chunkEnd = nextByte + chunk;
            allocatedBytes += chunk;
        }
        long address = nextByte;
        NativeMemory.write(message, 0, message.length, address);
        UNSAFE.putByte(address + message.length, (byte) '\n');
        nextByte += message.length + 1L;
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
