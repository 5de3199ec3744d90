package millrace.runtime.state;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.types.logical.RowType;

/** What the stock operator's state is made of, as far as only the planner knows it. */
public final class StateTypes implements Serializable {
    private static final long serialVersionUID = 1L;

    final TypeSerializer<?> key;
    final List<RowType> inputs;
    final Map<String, TypeSerializer<?>> values;
    final Map<String, TypeSerializer<?>> mapKeys;

    /**
     * @param values by state name: the serializer of its value, map value or list element, without
     *     a TTL. States that are made of the inputs' fields need none.
     * @param mapKeys the same for the keys of maps
     */
    public StateTypes(
            TypeSerializer<?> key,
            List<RowType> inputs,
            Map<String, TypeSerializer<?>> values,
            Map<String, TypeSerializer<?>> mapKeys) {
        this.key = key;
        this.inputs = inputs;
        this.values = values;
        this.mapKeys = mapKeys;
    }
}
