package millrace.planner;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import millrace.runtime.PrivateField;
import millrace.runtime.lines.FlinkLine;
import millrace.runtime.operator.JvmTableFunctionSpec;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.flink.api.common.functions.Function;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecLookupJoin;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.table.runtime.operators.join.lookup.KeyedLookupJoinWrapper;
import org.apache.flink.table.types.logical.RowType;

/**
 * A synchronous lookup join whose operator is still Flink's. The code that Flink generated to fetch
 * a row's matches holds the connector's function, its cache, the retries and the constant keys.
 */
final class Lookup {
    private final StreamExecLookupJoin node;
    private final RowType input;
    private final RowType table;
    private final Function stock;

    Lookup(StreamExecLookupJoin node) {
        this.node = node;
        input = NodeFamily.inputOf(node);
        table =
                FlinkTypeFactory.toLogicalRowType(
                        node.getTemporalTableSourceSpec().getOutputType());
        Object operator =
                ((OneInputTransformation<?, ?>) QueryGraph.transformationOf(node)).getOperator();
        stock = ((AbstractUdfStreamOperator<?, ?>) operator).getUserFunction();
    }

    boolean isKeyed() {
        return stock instanceof KeyedLookupJoinWrapper;
    }

    /** Of the state. Flink has sorted them. */
    int[] keyFields() {
        if (FlinkLine.V1_20.isRunning()) {
            return Arrays.stream(readFields()).sorted().toArray();
        }
        int[] upsertKey = PrivateField.read(node, "inputUpsertKey", int[].class);
        return upsertKey == null || upsertKey.length == 0
                ? IntStream.range(0, input.getFieldCount()).toArray()
                : upsertKey;
    }

    @SuppressWarnings("unchecked")
    Map<String, Object> members(FlinkTypeFactory types) {
        List<RexNode> projection = PrivateField.read(node, "projectionOnTemporalTable", List.class);
        RowType right =
                projection == null
                        ? table
                        : FlinkTypeFactory.toLogicalRowType(
                                RexUtil.createStructType(types, projection));
        Map<String, Object> json = new HashMap<>();
        json.put("functionType", table);
        json.put("rightType", right);
        json.put("function", "the connector's lookup function");
        json.put("readFields", readFields());
        json.put("preFilterCondition", expression("preFilterCondition"));
        json.put(
                "joinCondition",
                FieldMapping.of((RowType) node.getOutputType())
                        .apply(expression("remainingJoinCondition")));
        if (projection != null) {
            FieldMapping onTable = FieldMapping.of(table);
            json.put("projectionOnTemporalTable", onTable.apply(projection));
            json.put("filterOnTemporalTable", onTable.apply(expression("filterOnTemporalTable")));
        }
        if (isKeyed()) {
            StateTtlConfig ttl = PrivateField.read(stock, "ttlConfig", StateTtlConfig.class);
            boolean keepsOneRow =
                    PrivateField.read(stock, "lookupKeyContainsPrimaryKey", Boolean.class);
            // Flink 1.20 sets the TTL of a key's list of rows too late.
            boolean expires = ttl.isEnabled() && (keepsOneRow || !FlinkLine.V1_20.isRunning());
            json.put(
                    "lookupState",
                    Map.of(
                            "keyFields",
                            keyFields(),
                            "keepsOneRow",
                            keepsOneRow,
                            "ttlMillis",
                            expires ? ttl.getTimeToLive().toMillis() : 0));
        }
        return json;
    }

    void addStates(StockStates states) {
        TypeSerializer<?> row = PrivateField.read(stock, "serializer", TypeSerializer.class);
        states.addValue("unique-value", row);
        states.addValue("values", new ListSerializer<>(row));
    }

    @SuppressWarnings("unchecked")
    JvmTableFunctionSpec function(String demand) {
        Object runner =
                isKeyed() ? PrivateField.read(stock, "lookupJoinRunner", Object.class) : stock;
        return new JvmTableFunctionSpec(
                PrivateField.read(runner, "generatedFetcher", GeneratedFunction.class),
                input,
                table,
                demand);
    }

    /** The fields of the input that are keys of the lookup. The others are constants. */
    private int[] readFields() {
        Map<?, ?> keys = PrivateField.read(node, "lookupKeys", Map.class);
        return keys.values().stream()
                .filter(key -> key.getClass().getSimpleName().startsWith("FieldRef"))
                .mapToInt(key -> PrivateField.read(key, "index", Integer.class))
                .toArray();
    }

    private RexNode expression(String field) {
        return PrivateField.read(node, field, RexNode.class);
    }
}
