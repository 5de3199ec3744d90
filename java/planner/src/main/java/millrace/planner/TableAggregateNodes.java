package millrace.planner;

import java.util.Optional;
import millrace.runtime.PrivateField;
import millrace.runtime.TypeJson;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGroupTableAggregate;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.types.logical.RowType;

/** The Table API's flatAggregate. Flink has no JSON for its node, so this writes all of it. */
final class TableAggregateNodes implements NodeFamily {
    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        if (!(node instanceof StreamExecGroupTableAggregate)) {
            return;
        }
        json.remove("unwritable");
        json.put("type", "stream-exec-group-table-aggregate");
        json.set("outputType", TypeJson.of(node.getOutputType()));
        json.set("grouping", NodeWriter.toTree(PrivateField.read(node, "grouping", int[].class)));
        AggregateCall call = NodeAggregates.callListOf(node).get(0);
        json.putArray("aggCalls").add(AggregateCallSerializer.ofUserFunction(call));
        NodeFamily.addRetention(config, json);
    }

    @Override
    public Optional<NodeAggregates> aggregatesOf(ExecNode<?> node, FlinkTypeFactory types) {
        if (!(node instanceof StreamExecGroupTableAggregate)) {
            return Optional.empty();
        }
        RowType input = NodeFamily.inputOf(node);
        AggregateInfoList infos = GroupAggregateNodes.infos(node, input, null, true, types);
        return Optional.of(new NodeAggregates("accState", infos, input));
    }
}
