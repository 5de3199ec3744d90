package millrace.delta.table;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * The frame of the connector's state. Every later release must read version 1, so a change to any
 * of the write methods behind it needs a new version.
 */
public abstract class StateSerializer<T> implements SimpleVersionedSerializer<T> {
    private static final int VERSION = 1;

    protected abstract void write(T value, DataOutput out) throws IOException;

    protected abstract T read(DataInput in) throws IOException;

    @Override
    public final int getVersion() {
        return VERSION;
    }

    @Override
    public final byte[] serialize(T value) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        write(value, out);
        return out.getCopyOfBuffer();
    }

    @Override
    public final T deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION) {
            throw new IOException(
                    "The Delta connector's state has version "
                            + version
                            + ", which is of a later release of Millrace.");
        }
        return read(new DataInputDeserializer(bytes));
    }
}
