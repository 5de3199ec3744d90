package millrace.planner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import millrace.runtime.PrivateField;
import millrace.runtime.lines.FlinkLine;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.spec.OverSpec;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecOverAggregate;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.plan.utils.AggregateUtil;
import org.apache.flink.table.planner.plan.utils.OverAggregateUtil;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** OVER aggregates. */
final class OverNodes implements NodeFamily {
    private static final String ACCUMULATORS_BY_PLACE = "accMapState";

    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        if (!(node instanceof StreamExecOverAggregate)) {
            return;
        }
        NodeFamily.addRetention(config, json);
        if (FlinkLine.V2_3.isRunning()) {
            json.put("expiresWholeKeys", true);
        }
        OverSpec over = overSpecOf(node);
        RexWindowBound bound = over.getGroups().get(0).getLowerBound();
        if (!bound.isUnbounded()) {
            json.put("precedingBound", -(Long) OverAggregateUtil.getBoundary(over, bound));
        }
    }

    /** The calls take the input's fields, followed by the constants. */
    @Override
    public Optional<NodeAggregates> aggregatesOf(ExecNode<?> node, FlinkTypeFactory types) {
        if (!(node instanceof StreamExecOverAggregate)) {
            return Optional.empty();
        }
        OverSpec over = overSpecOf(node);
        OverSpec.GroupSpec group = over.getGroups().get(0);
        List<LogicalType> arguments = new ArrayList<>(NodeFamily.inputOf(node).getChildren());
        over.getConstants()
                .forEach(c -> arguments.add(FlinkTypeFactory.toLogicalType(c.getType())));
        RowType input = RowType.of(arguments.toArray(LogicalType[]::new));
        boolean isBounded = !group.getLowerBound().isUnbounded();
        boolean[] retracting = new boolean[group.getAggCalls().size()];
        Arrays.fill(retracting, isBounded);
        AggregateInfoList infos =
                AggregateUtil.transformToStreamAggregateInfoList(
                        types,
                        input,
                        JavaScalaConversionUtil.toScala(group.getAggCalls()),
                        retracting,
                        isBounded,
                        true,
                        true);
        String state = isOrderedByTime(node) ? "accState" : ACCUMULATORS_BY_PLACE;
        NodeAggregates aggregates = new NodeAggregates(state, infos, input);
        aggregates.retracts = isBounded;
        return Optional.of(aggregates.withResults(node, NodeFamily.inputOf(node).getFieldCount()));
    }

    @Override
    public void addStates(Stage stage, FlinkTypeFactory types, StockStates states) {
        if (stage.owner instanceof StreamExecOverAggregate
                && !isOrderedByTime(stage.owner)
                && overSpecOf(stage.owner).getGroups().get(0).isRows()) {
            states.addMapKey(ACCUMULATORS_BY_PLACE, new RowDataSerializer(new BigIntType()));
        }
    }

    static boolean isOrderedByTime(ExecNode<?> node) {
        int field = overSpecOf(node).getGroups().get(0).getSort().getFieldIndices()[0];
        LogicalType type = NodeFamily.inputOf(node).getTypeAt(field);
        return LogicalTypeChecks.isRowtimeAttribute(type)
                || LogicalTypeChecks.isProctimeAttribute(type);
    }

    private static OverSpec overSpecOf(ExecNode<?> node) {
        return PrivateField.read(node, "overSpec", OverSpec.class);
    }
}
