package millrace.planner;

import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecSink;

/** A sink's upsert materializer. */
final class ChangelogNodes implements NodeFamily {
    @Override
    public void addStates(Stage stage, FlinkTypeFactory types, StockStates states) {
        if (stage.owner instanceof StreamExecSink) {
            Object materializer = SinkOperators.addedByPlanner(stage.transformation);
            states.addValue(
                    "values", new ListSerializer<>(SinkOperators.rowSerializerOf(materializer)));
        }
    }
}
