package millrace.planner;

import millrace.runtime.PrivateField;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.spec.OverSpec;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecIntervalJoin;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecOverAggregate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecTemporalJoin;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecWatermarkAssigner;
import org.apache.flink.table.planner.plan.utils.OverAggregateUtil;

/** What Flink reads or derives when it builds a node's operator, and leaves out of its JSON. */
final class NodeFacts {
    private NodeFacts() {}

    static void add(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        if (node instanceof StreamExecWatermarkAssigner) {
            json.put(
                    "watermarkIntervalMillis",
                    config.get(PipelineOptions.AUTO_WATERMARK_INTERVAL).toMillis());
            json.put(
                    "idleTimeoutMillis",
                    config.get(ExecutionConfigOptions.TABLE_EXEC_SOURCE_IDLE_TIMEOUT).toMillis());
        } else if (node instanceof StreamExecGroupAggregate) {
            json.set(
                    "keyedStates",
                    GroupAggregateStates.toJson((StreamExecGroupAggregate) node, types));
        } else if (node instanceof StreamExecIntervalJoin) {
            json.put(
                    "cleanUpDelayMillis",
                    config.get(
                                    ExecutionConfigOptions
                                            .TABLE_EXEC_INTERVAL_JOIN_MIN_CLEAN_UP_INTERVAL)
                            .toMillis());
        } else if (node instanceof StreamExecTemporalJoin) {
            addRetention(config, json);
        } else if (node instanceof StreamExecOverAggregate) {
            addRetention(config, json);
            OverSpec over = overSpecOf(node);
            RexWindowBound bound = over.getGroups().get(0).getLowerBound();
            if (!bound.isUnbounded()) {
                json.put("precedingBound", -(Long) OverAggregateUtil.getBoundary(over, bound));
            }
        }
    }

    static OverSpec overSpecOf(ExecNode<?> node) {
        return PrivateField.read(node, "overSpec", OverSpec.class);
    }

    private static void addRetention(Configuration config, ObjectNode json) {
        json.put(
                "retentionMillis",
                config.get(ExecutionConfigOptions.IDLE_STATE_RETENTION).toMillis());
    }
}
