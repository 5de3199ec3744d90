package millrace.planner;

import java.util.List;
import millrace.runtime.PrivateField;
import millrace.runtime.lines.ByName;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.streaming.api.transformations.AbstractMultipleInputTransformation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.runtime.operators.join.stream.keyselector.JoinKeyExtractor;
import org.apache.flink.table.runtime.operators.join.stream.utils.JoinInputSideSpec;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;

/** The multi-way join. */
final class MultiJoinNodes implements NodeFamily {
    static boolean isOne(ExecNode<?> node) {
        return ByName.isA(node, "StreamExecMultiJoin");
    }

    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        if (!isOne(node)) {
            return;
        }
        JoinKeyExtractor keys = stock(node, "keyExtractor", JoinKeyExtractor.class);
        ArrayNode commonKeys = json.putArray("commonKeys");
        for (int input = 0; input < node.getInputEdges().size(); input++) {
            commonKeys.add(NodeWriter.toTree(keys.getCommonJoinKeyIndices(input)));
        }
    }

    /** Adds the map keys that pair a join key with a unique key, or with a whole row. */
    @Override
    public void addStates(Stage stage, FlinkTypeFactory types, StockStates states) {
        if (!isOne(stage.owner)) {
            return;
        }
        JoinKeyExtractor keys = stock(stage.owner, "keyExtractor", JoinKeyExtractor.class);
        List<?> sides = stock(stage.owner, "inputSideSpecs", List.class);
        for (int input = 0; input < sides.size(); input++) {
            JoinInputSideSpec side = (JoinInputSideSpec) sides.get(input);
            RowType joinKey = keys.getJoinKeyType(input);
            if (joinKey != null && !side.joinKeyContainsUniqueKey()) {
                RowType identity =
                        side.hasUniqueKey()
                                ? side.getUniqueKeyType().toRowType()
                                : stage.node.inputs.get(input);
                states.addMapKey(
                        "multi-join-input-" + input, new RowDataSerializer(joinKey, identity));
            }
        }
    }

    private static <T> T stock(ExecNode<?> node, String field, Class<T> type) {
        AbstractMultipleInputTransformation<?> join =
                (AbstractMultipleInputTransformation<?>) QueryGraph.transformationOf(node);
        return PrivateField.read(join.getOperatorFactory(), field, type);
    }
}
