package millrace.planner;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecWatermarkAssigner;

/** The WatermarkAssigner. */
final class StatelessNodes implements NodeFamily {
    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        if (node instanceof StreamExecWatermarkAssigner) {
            json.put(
                    "watermarkIntervalMillis",
                    config.get(PipelineOptions.AUTO_WATERMARK_INTERVAL).toMillis());
            json.put(
                    "idleTimeoutMillis",
                    config.get(ExecutionConfigOptions.TABLE_EXEC_SOURCE_IDLE_TIMEOUT).toMillis());
        }
    }
}
