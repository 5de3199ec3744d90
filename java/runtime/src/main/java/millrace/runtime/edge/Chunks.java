package millrace.runtime.edge;

import java.util.function.LongUnaryOperator;

/** Room for a batch's values in native memory, with one call of C++ for many of them. */
public final class Chunks {
    /** A batch of large values is cut short, to bound the memory of all that follows. */
    private static final long FULL_BYTES = 4 << 20;

    private final int chunkBytes;
    private final LongUnaryOperator allocator;

    private long next;
    private long end;
    private long allocated;

    /** The {@code allocator} takes a size, and gives an address. */
    public Chunks(int chunkBytes, LongUnaryOperator allocator) {
        this.chunkBytes = chunkBytes;
        this.allocator = allocator;
    }

    /** Never gives 0, even for no bytes. */
    public long allocate(long bytes) {
        if (bytes >= end - next) {
            long chunk = Math.max(bytes, chunkBytes);
            next = allocator.applyAsLong(chunk);
            end = next + chunk;
            allocated += chunk;
        }
        long address = next;
        next += bytes;
        return address;
    }

    public boolean isFull() {
        return allocated >= FULL_BYTES;
    }

    /** For when the allocator has taken its memory back. */
    public void forget() {
        next = 0;
        end = 0;
        allocated = 0;
    }
}
