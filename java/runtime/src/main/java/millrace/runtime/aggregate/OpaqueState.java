package millrace.runtime.aggregate;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.internal.InternalKvState;

/**
 * One group's entry of a native table: the current group's or, once it was given one as its
 * namespace, that group's. Flink's namespaced views ask for an internal state, and use no more of
 * it.
 */
abstract class OpaqueState<V> implements InternalKvState<Object, Long, V> {
    final int state;

    private final OpaqueStates states;
    private int group = -1;

    OpaqueState(OpaqueStates states, int state) {
        this.states = states;
        this.state = state;
    }

    final OpaqueStates states() {
        if (group >= 0) {
            states.setGroup(group);
        }
        return states;
    }

    @Override
    public final void setCurrentNamespace(Long namespace) {
        group = namespace.intValue();
    }

    @Override
    public final void clear() {
        states().clear(state);
    }

    @Override
    public final TypeSerializer<Object> getKeySerializer() {
        throw notForViews();
    }

    @Override
    public final TypeSerializer<Long> getNamespaceSerializer() {
        throw notForViews();
    }

    @Override
    public final TypeSerializer<V> getValueSerializer() {
        throw notForViews();
    }

    @Override
    public final byte[] getSerializedValue(
            byte[] place,
            TypeSerializer<Object> keys,
            TypeSerializer<Long> namespaces,
            TypeSerializer<V> values) {
        throw notForViews();
    }

    @Override
    public final StateIncrementalVisitor<Object, Long, V> getStateIncrementalVisitor(int count) {
        throw notForViews();
    }

    static UnsupportedOperationException notForViews() {
        return new UnsupportedOperationException("A data view's state does not offer this.");
    }
}
