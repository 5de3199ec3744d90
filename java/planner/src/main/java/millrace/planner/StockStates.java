package millrace.planner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import millrace.runtime.aggregate.JvmAggregatesSpec;
import millrace.runtime.state.StateTypes;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.KeyedMultipleInputTransformation;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.runtime.dataview.DataViewSpec;
import org.apache.flink.table.runtime.dataview.ListViewSpec;
import org.apache.flink.table.runtime.dataview.MapViewSpec;
import org.apache.flink.table.runtime.typeutils.ExternalSerializer;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.DataType;

/**
 * The serializers of a stock operator's state that its inputs' types do not give: those of
 * accumulators and their views, and those that hold generated code.
 */
final class StockStates {
    private final Map<String, TypeSerializer<?>> values = new HashMap<>();
    private final Map<String, TypeSerializer<?>> mapKeys = new HashMap<>();

    private StockStates() {}

    /** Requires: the stage is keyed, and its transformation is still Flink's. */
    static StateTypes of(Stage stage, FlinkTypeFactory types) {
        StockStates states = new StockStates();
        NodeAggregates.of(stage.owner, types).ifPresent(states::addAccumulators);
        NodeFamily.ALL.forEach(family -> family.addStates(stage, types, states));
        return new StateTypes(
                keyOf(stage.transformation).toSerializer(),
                new ArrayList<>(stage.node.inputs),
                states.values,
                states.mapKeys);
    }

    static InternalTypeInfo<?> keyOf(Transformation<?> operator) {
        if (operator instanceof KeyedMultipleInputTransformation) {
            return (InternalTypeInfo<?>)
                    ((KeyedMultipleInputTransformation<?>) operator).getStateKeyType();
        }
        TypeInformation<?> key =
                operator instanceof OneInputTransformation
                        ? ((OneInputTransformation<?, ?>) operator).getStateKeyType()
                        : ((TwoInputTransformation<?, ?, ?>) operator).getStateKeyType();
        return (InternalTypeInfo<?>) key;
    }

    /** Of a state's value, a list's element, or a map's value. */
    void addValue(String state, TypeSerializer<?> serializer) {
        values.put(state, serializer);
    }

    void addMapKey(String state, TypeSerializer<?> serializer) {
        mapKeys.put(state, serializer);
    }

    private void addAccumulators(NodeAggregates aggregates) {
        values.put(aggregates.stateName, new RowDataSerializer(aggregates.accumulatorTypes()));
        aggregates.views().forEach(this::addView);
    }

    @SuppressWarnings("deprecation") // Functions of the old kind bring serializers of their own.
    private void addView(DataViewSpec view) {
        String name = view.getStateId();
        if (view instanceof ListViewSpec) {
            ListViewSpec list = (ListViewSpec) view;
            values.put(name, serializer(list.getElementSerializer(), list::getElementDataType));
            return;
        }
        MapViewSpec map = (MapViewSpec) view;
        mapKeys.put(name, serializer(map.getKeySerializer(), map::getKeyDataType));
        values.put(name, serializer(map.getValueSerializer(), map::getValueDataType));
        if (map.containsNullKey()) {
            values.put(name + JvmAggregatesSpec.NULL_KEY_SUFFIX, values.get(name));
        }
    }

    private static TypeSerializer<?> serializer(
            Optional<TypeSerializer<?>> own, Supplier<DataType> type) {
        return own.orElseGet(() -> ExternalSerializer.of(type.get()));
    }
}
