package millrace.runtime.edge;

import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import millrace.runtime.MillraceOptions;

/**
 * The value of a stream record that stands for many rows: a pointer to a C++ Batch. It is borrowed,
 * so it is valid only during the call that received it. Flink passes a record down a chain, or
 * serializes it, before that call returns.
 */
public final class BatchRef {
    public static final int MAX_ROWS = MillraceOptions.MAX_BATCH_SIZE;

    private final long address;
    private final int size;

    // Only on the way to the network: which rows to send (0 for all), and where.
    final long selection;
    final int channel;

    public BatchRef(long address) {
        this(address, UNSAFE.getInt(address + NativeMemory.BATCH_SIZE), 0, 0);
    }

    BatchRef(long address, int size, long selection, int channel) {
        this.address = address;
        this.size = size;
        this.selection = selection;
        this.channel = channel;
    }

    public long address() {
        return address;
    }

    /** The number of rows. */
    public int size() {
        return size;
    }

    @Override
    public String toString() {
        return "a batch of " + size + " rows";
    }
}
