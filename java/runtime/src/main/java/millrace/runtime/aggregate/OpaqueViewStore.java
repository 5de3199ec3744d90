package millrace.runtime.aggregate;

import java.util.List;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.runtime.dataview.StateDataViewStore;
import org.apache.flink.table.runtime.dataview.StateListView;
import org.apache.flink.table.runtime.dataview.StateMapView;

/** Gives a generated handler Flink's own views, over native tables. */
final class OpaqueViewStore implements StateDataViewStore {
    private final List<String> stateNames;
    private final boolean expires;
    private final boolean isNamespaced;
    private final OpaqueStates states;
    private final RuntimeContext context;

    /**
     * @param isNamespaced whether the handler names a view's group, as a namespace
     */
    OpaqueViewStore(
            List<String> stateNames,
            boolean expires,
            boolean isNamespaced,
            OpaqueStates states,
            RuntimeContext context) {
        this.stateNames = stateNames;
        this.expires = expires;
        this.isNamespaced = isNamespaced;
        this.states = states;
        this.context = context;
    }

    @Override
    @SuppressWarnings("unchecked") // Our handlers' namespaces are Long.
    public <N, K, V> StateMapView<N, K, V> getStateMapView(
            String name, boolean takesNullKey, TypeSerializer<K> keys, TypeSerializer<V> values) {
        OpaqueMapState<K, V> map =
                new OpaqueMapState<>(states, indexOf(name), keys, values, expires);
        if (!takesNullKey) {
            return isNamespaced
                    ? (StateMapView<N, K, V>)
                            new StateMapView.NamespacedStateMapViewWithKeysNotNull<>(map)
                    : new StateMapView.KeyedStateMapViewWithKeysNotNull<>(map);
        }
        OpaqueValueState<V> ofNullKey =
                new OpaqueValueState<>(
                        states, indexOf(name + JvmAggregatesSpec.NULL_KEY_SUFFIX), values);
        return isNamespaced
                ? (StateMapView<N, K, V>)
                        new StateMapView.NamespacedStateMapViewWithKeysNullable<>(map, ofNullKey)
                : new StateMapView.KeyedStateMapViewWithKeysNullable<>(map, ofNullKey);
    }

    @Override
    @SuppressWarnings("unchecked") // As above.
    public <N, E> StateListView<N, E> getStateListView(String name, TypeSerializer<E> elements) {
        OpaqueListState<E> list = new OpaqueListState<>(states, indexOf(name), elements, expires);
        return isNamespaced
                ? (StateListView<N, E>) new StateListView.NamespacedStateListView<>(list)
                : new StateListView.KeyedStateListView<>(list);
    }

    @Override
    public RuntimeContext getRuntimeContext() {
        return context;
    }

    private int indexOf(String name) {
        int index = stateNames.indexOf(name);
        if (index < 0) {
            throw new IllegalStateException("No table was planned for the view " + name + ".");
        }
        return index;
    }
}
