package millrace.planner;

import java.time.ZoneId;
import java.util.Optional;
import millrace.runtime.PrivateField;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.logical.WindowingStrategy;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGlobalWindowAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecWindowAggregate;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.plan.utils.AggregateUtil;
import org.apache.flink.table.planner.utils.TableConfigUtils;
import org.apache.flink.table.types.logical.RowType;

/** The window operators. */
final class WindowNodes implements NodeFamily {
    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        ZoneId zone = TableConfigUtils.getLocalTimeZone(config);
        if (json.path("type").asText().contains("-window-") && !zone.getRules().isFixedOffset()) {
            json.set("timeZone", ZoneJson.of(zone));
        }
    }

    @Override
    public Optional<NodeAggregates> aggregatesOf(ExecNode<?> node, FlinkTypeFactory types) {
        if (node instanceof StreamExecWindowAggregate) {
            return Optional.of(aggregates(node, NodeFamily.inputOf(node), types));
        }
        if (node instanceof StreamExecGlobalWindowAggregate) {
            RowType input = PrivateField.read(node, "localAggInputRowType", RowType.class);
            return Optional.of(aggregates(node, input, types));
        }
        return Optional.empty();
    }

    private static NodeAggregates aggregates(
            ExecNode<?> node, RowType input, FlinkTypeFactory types) {
        AggregateInfoList infos =
                AggregateUtil.deriveStreamWindowAggregateInfoList(
                        types,
                        input,
                        NodeAggregates.callsOf(node),
                        PrivateField.read(node, "needRetraction", Boolean.class),
                        PrivateField.read(node, "windowing", WindowingStrategy.class).getWindow(),
                        true);
        return new NodeAggregates("window-aggs", infos, input);
    }
}
