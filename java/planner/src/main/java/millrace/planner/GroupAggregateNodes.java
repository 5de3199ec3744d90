package millrace.planner;

import java.util.Optional;
import millrace.runtime.PrivateField;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGlobalGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecLocalGroupAggregate;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.plan.utils.AggregateUtil;
import org.apache.flink.table.types.logical.RowType;
import scala.Option;

/** Aggregates without windows. */
final class GroupAggregateNodes implements NodeFamily {
    @Override
    public Optional<NodeAggregates> aggregatesOf(ExecNode<?> node, FlinkTypeFactory types) {
        if (node instanceof StreamExecGroupAggregate) {
            return Optional.of(aggregates(node, NodeFamily.inputOf(node), null, "accState", types));
        }
        if (node instanceof StreamExecLocalGroupAggregate) {
            return Optional.of(aggregates(node, NodeFamily.inputOf(node), null, null, types));
        }
        if (node instanceof StreamExecGlobalGroupAggregate) {
            RowType input = PrivateField.read(node, "localAggInputRowType", RowType.class);
            Integer countStar = PrivateField.read(node, "indexOfCountStar", Integer.class);
            return Optional.of(aggregates(node, input, countStar, "accState", types));
        }
        return Optional.empty();
    }

    /** Without a state for the accumulators, their views lie within them. */
    private static NodeAggregates aggregates(
            ExecNode<?> node,
            RowType input,
            Integer countStar,
            String stateName,
            FlinkTypeFactory types) {
        AggregateInfoList infos =
                AggregateUtil.transformToStreamAggregateInfoList(
                        types,
                        input,
                        NodeAggregates.callsOf(node),
                        PrivateField.read(node, "aggCallNeedRetractions", boolean[].class),
                        PrivateField.read(node, "needRetraction", Boolean.class),
                        Option.apply(countStar),
                        stateName != null,
                        true);
        return new NodeAggregates(stateName, infos, input);
    }
}
