package millrace.runtime.aggregate;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.internal.InternalValueState;

/** A group's value in a native table. */
final class OpaqueValueState<T> extends OpaqueState<T>
        implements InternalValueState<Object, Long, T> {
    private final TypeSerializer<T> serializer;

    OpaqueValueState(OpaqueStates states, int state, TypeSerializer<T> serializer) {
        super(states, state);
        this.serializer = serializer.duplicate();
    }

    @Override
    public T value() {
        states().newEntry();
        byte[] bytes = states().get(state);
        return bytes == null ? null : states().decode(serializer, bytes, 0, bytes.length);
    }

    @Override
    public void update(T value) throws IOException {
        if (value == null) {
            clear();
        } else {
            serializer.serialize(value, states().newEntry());
            states().put(state, 0);
        }
    }
}
