package millrace.runtime.aggregate;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * C++'s OpaqueStates (operators/aggregate/opaque_states.h) for the current group, between {@link
 * #enter} and {@link #leave}. A user's function decides when and from which thread these methods
 * are called, and may swallow what they throw. None of that must reach native memory.
 */
final class OpaqueStates {
    /** About what an entry takes in a table besides its bytes. */
    private static final int ENTRY_BYTES = 32;

    private final DataOutputSerializer output = new DataOutputSerializer(256);
    private final DataInputDeserializer input = new DataInputDeserializer();

    private long handle;
    private int group;
    private long heldBytes;
    private RuntimeException failure;

    synchronized void enter(long handle) {
        this.handle = handle;
        heldBytes = 0;
    }

    synchronized void leave() {
        handle = 0;
    }

    void setGroup(int group) {
        this.group = group;
    }

    /** The memory that the calls since {@link #enter} may hold until the batch ends. */
    long heldBytes() {
        return heldBytes;
    }

    /** Starts the argument of the next {@link #get}, {@link #put} or {@link #remove}. */
    DataOutputSerializer newEntry() {
        output.clear();
        return output;
    }

    /** The value of the map key that was written, if any was; or null. */
    synchronized byte[] get(int state) {
        try {
            byte[] value = get(handle(), state, group, output.getSharedBuffer(), output.length());
            noteHeld(value == null ? 0 : value.length);
            return value;
        } catch (IOException | RuntimeException e) {
            throw fail(e);
        }
    }

    /** What was written is a map key of the given size, and then a value. */
    synchronized void put(int state, int keySize) {
        noteHeld(0);
        try {
            put(handle(), state, group, output.getSharedBuffer(), output.length(), keySize);
        } catch (IOException | RuntimeException e) {
            throw fail(e);
        }
    }

    synchronized void remove(int state) {
        noteHeld(0);
        try {
            remove(handle(), state, group, output.getSharedBuffer(), output.length());
        } catch (IOException | RuntimeException e) {
            throw fail(e);
        }
    }

    synchronized void clear(int state) {
        try {
            clear(handle(), state, group);
        } catch (IOException | RuntimeException e) {
            throw fail(e);
        }
    }

    /** At most {@code limit} entries after a map key, or after none if that is null. */
    synchronized byte[] page(int state, byte[] after, int limit) {
        try {
            return page(handle(), state, group, after, limit);
        } catch (IOException | RuntimeException e) {
            throw fail(e);
        }
    }

    /** No bytes stand for null. */
    <T> T decode(TypeSerializer<T> serializer, byte[] bytes, int offset, int size) {
        if (size == 0) {
            return null;
        }
        input.setBuffer(bytes, offset, size);
        try {
            return serializer.deserialize(input);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void noteHeld(int readBytes) {
        heldBytes += (long) ENTRY_BYTES + output.length() + readBytes;
    }

    private long handle() {
        if (failure != null) {
            throw failure;
        }
        if (handle == 0) {
            throw new IllegalStateException(
                    "A data view was used outside the call that received its accumulator.");
        }
        return handle;
    }

    /** After a failure inside a table, or of the disk below it, every later call fails too. */
    private RuntimeException fail(Exception cause) {
        RuntimeException e =
                cause instanceof IOException
                        ? new UncheckedIOException((IOException) cause)
                        : (RuntimeException) cause;
        if (handle != 0) {
            failure = e;
        }
        return e;
    }

    private static native byte[] get(long handle, int state, int group, byte[] key, int size)
            throws IOException;

    private static native void put(
            long handle, int state, int group, byte[] entry, int size, int keySize)
            throws IOException;

    private static native void remove(long handle, int state, int group, byte[] key, int size)
            throws IOException;

    private static native void clear(long handle, int state, int group) throws IOException;

    private static native byte[] page(long handle, int state, int group, byte[] after, int limit)
            throws IOException;
}
