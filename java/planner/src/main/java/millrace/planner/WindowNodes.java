package millrace.planner;

import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Function;
import millrace.runtime.PrivateField;
import millrace.runtime.functions.ZoneJson;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.logical.SessionWindowSpec;
import org.apache.flink.table.planner.plan.logical.TumblingWindowSpec;
import org.apache.flink.table.planner.plan.logical.WindowAttachedWindowingStrategy;
import org.apache.flink.table.planner.plan.logical.WindowingStrategy;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGlobalWindowAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecLocalWindowAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecWindowAggregateBase;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.plan.utils.AggregateUtil;
import org.apache.flink.table.planner.utils.TableConfigUtils;
import org.apache.flink.table.types.logical.RowType;

/** The window operators. */
final class WindowNodes implements NodeFamily {
    static boolean isWindowed(String nodeType) {
        return nodeType.contains("-window-");
    }

    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        ZoneId zone = TableConfigUtils.getLocalTimeZone(config);
        if (isWindowed(json.path("type").asText()) && !zone.getRules().isFixedOffset()) {
            json.set("timeZone", ZoneJson.of(zone));
        }
        if (node instanceof StreamExecWindowAggregateBase && FlinkLine.V2_3.isRunning()) {
            json.put("looksAtOffset", true);
        }
    }

    @Override
    public Optional<NodeAggregates> aggregatesOf(ExecNode<?> node, FlinkTypeFactory types) {
        if (node instanceof StreamExecWindowAggregateBase) {
            return Optional.of(aggregates(node, types));
        }
        return Optional.empty();
    }

    private static NodeAggregates aggregates(ExecNode<?> node, FlinkTypeFactory types) {
        boolean isLocal = node instanceof StreamExecLocalWindowAggregate;
        boolean isGlobal = node instanceof StreamExecGlobalWindowAggregate;
        RowType input =
                isGlobal
                        ? PrivateField.read(node, "localAggInputRowType", RowType.class)
                        : NodeFamily.inputOf(node);
        boolean retracts = PrivateField.read(node, "needRetraction", Boolean.class);
        WindowingStrategy windowing = PrivateField.read(node, "windowing", WindowingStrategy.class);
        Function<Boolean, AggregateInfoList> infos =
                isStored ->
                        AggregateUtil.deriveStreamWindowAggregateInfoList(
                                types,
                                input,
                                NodeAggregates.callsOf(node),
                                retracts,
                                windowing.getWindow(),
                                isStored);
        NodeAggregates aggregates =
                new NodeAggregates(isLocal ? null : "window-aggs", infos.apply(!isLocal), input);
        aggregates.retracts = retracts;
        if (isLocal) {
            return aggregates;
        }
        aggregates.partialInfos = isGlobal ? infos.apply(false) : null;
        // Rows that name their window go to that one alone, unless it is a session.
        aggregates.mergesStored =
                windowing.getWindow() instanceof SessionWindowSpec
                        || !(windowing.getWindow() instanceof TumblingWindowSpec
                                || windowing instanceof WindowAttachedWindowingStrategy);
        return aggregates.withResults(
                node, PrivateField.read(node, "grouping", int[].class).length);
    }
}
