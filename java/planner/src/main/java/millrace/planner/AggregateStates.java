package millrace.planner;

import static millrace.planner.NodeAggregates.storedType;

import java.util.Objects;
import millrace.runtime.TypeJson;
import millrace.runtime.aggregate.JvmAggregatesSpec;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.runtime.dataview.DataViewSpec;
import org.apache.flink.table.runtime.dataview.ListViewSpec;
import org.apache.flink.table.runtime.dataview.MapViewSpec;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** The keyed states that Flink gives a node's aggregates, which its JSON does not list. */
final class AggregateStates {
    private final ArrayNode states = JsonNodeFactory.instance.arrayNode();

    private AggregateStates() {}

    /** The accumulators, and then the data views, as plan/aggregate_calls.cc reads them. */
    static ArrayNode toJson(NodeAggregates aggregates) {
        AggregateStates result = new AggregateStates();
        result.add(
                Objects.toString(aggregates.stateName, ""),
                "VALUE",
                null,
                RowType.of(aggregates.accumulatorTypes()));
        aggregates.views().forEach(result::add);
        return result.states;
    }

    private void add(DataViewSpec view) {
        String name = view.getStateId();
        if (view instanceof ListViewSpec) {
            add(name, "LIST", null, storedType(((ListViewSpec) view).getElementDataType()));
            return;
        }
        MapViewSpec map = (MapViewSpec) view;
        LogicalType value = storedType(map.getValueDataType());
        add(name, "MAP", storedType(map.getKeyDataType()), value);
        if (map.containsNullKey()) {
            add(name + JvmAggregatesSpec.NULL_KEY_SUFFIX, "VALUE", null, value);
        }
    }

    private void add(String name, String kind, LogicalType mapKey, LogicalType value) {
        ObjectNode state = states.addObject().put("name", name).put("kind", kind);
        state.set("value", TypeJson.of(value));
        // Unlike the JSON of the types, this names the classes of RAW and structured ones.
        String summary = value.asSummaryString();
        if (mapKey != null) {
            state.set("mapKey", TypeJson.of(mapKey));
            summary = mapKey.asSummaryString() + " -> " + summary;
        }
        state.put("summary", summary);
    }
}
