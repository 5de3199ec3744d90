package millrace.planner;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecIntervalJoin;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecTemporalJoin;

/** Interval and temporal joins. */
final class TimedJoinNodes implements NodeFamily {
    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        if (node instanceof StreamExecIntervalJoin) {
            json.put(
                    "cleanUpDelayMillis",
                    config.get(
                                    ExecutionConfigOptions
                                            .TABLE_EXEC_INTERVAL_JOIN_MIN_CLEAN_UP_INTERVAL)
                            .toMillis());
        } else if (node instanceof StreamExecTemporalJoin) {
            NodeFamily.addRetention(config, json);
        }
    }
}
