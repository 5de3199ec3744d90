package millrace.runtime.aggregate;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.runtime.dataview.StateDataViewStore;
import org.apache.flink.table.runtime.dataview.StateListView;
import org.apache.flink.table.runtime.dataview.StateMapView;

/** Gives a generated handler Flink's own views, over native tables. */
final class OpaqueViewStore implements StateDataViewStore {
    private final JvmAggregatesSpec spec;
    private final OpaqueStates states;
    private final RuntimeContext context;

    OpaqueViewStore(JvmAggregatesSpec spec, OpaqueStates states, RuntimeContext context) {
        this.spec = spec;
        this.states = states;
        this.context = context;
    }

    @Override
    public <N, K, V> StateMapView<N, K, V> getStateMapView(
            String name, boolean takesNullKey, TypeSerializer<K> keys, TypeSerializer<V> values) {
        MapState<K, V> map =
                new OpaqueMapState<>(states, indexOf(name), keys, values, spec.ttl.isEnabled());
        if (!takesNullKey) {
            return new StateMapView.KeyedStateMapViewWithKeysNotNull<>(map);
        }
        int ofNullKey = indexOf(name + JvmAggregatesSpec.NULL_KEY_SUFFIX);
        return new StateMapView.KeyedStateMapViewWithKeysNullable<>(
                map, new OpaqueValueState<>(states, ofNullKey, values));
    }

    @Override
    public <N, E> StateListView<N, E> getStateListView(String name, TypeSerializer<E> elements) {
        return new StateListView.KeyedStateListView<>(
                new OpaqueListState<>(states, indexOf(name), elements, spec.ttl.isEnabled()));
    }

    @Override
    public RuntimeContext getRuntimeContext() {
        return context;
    }

    private int indexOf(String name) {
        int index = spec.stateNames.indexOf(name);
        if (index < 0) {
            throw new IllegalStateException("No table was planned for the view " + name + ".");
        }
        return index;
    }
}
