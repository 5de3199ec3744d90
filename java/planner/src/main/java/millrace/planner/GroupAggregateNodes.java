package millrace.planner;

import java.util.Optional;
import millrace.runtime.PrivateField;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGroupAggregate;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.plan.utils.AggregateUtil;
import org.apache.flink.table.types.logical.RowType;

/** Aggregates without windows. */
final class GroupAggregateNodes implements NodeFamily {
    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        if (node instanceof StreamExecGroupAggregate) {
            json.set(
                    "keyedStates", AggregateStates.toJson(aggregatesOf(node, types).orElseThrow()));
        }
    }

    @Override
    public Optional<NodeAggregates> aggregatesOf(ExecNode<?> node, FlinkTypeFactory types) {
        if (!(node instanceof StreamExecGroupAggregate)) {
            return Optional.empty();
        }
        RowType input = NodeFamily.inputOf(node);
        AggregateInfoList infos =
                AggregateUtil.transformToStreamAggregateInfoList(
                        types,
                        input,
                        NodeAggregates.callsOf(node),
                        PrivateField.read(node, "aggCallNeedRetractions", boolean[].class),
                        PrivateField.read(node, "needRetraction", Boolean.class),
                        true,
                        true);
        return Optional.of(new NodeAggregates("accState", infos, input));
    }
}
