package millrace.planner;

import millrace.runtime.PrivateField;
import millrace.runtime.lines.ByName;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecChangelogNormalize;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecSink;
import org.apache.flink.table.runtime.operators.sink.SinkUpsertMaterializer;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;

/** ChangelogNormalize, and a sink's upsert materializer. */
final class ChangelogNodes implements NodeFamily {
    static boolean isMaterializer(Object operator) {
        return operator instanceof SinkUpsertMaterializer
                || ByName.isA(operator, "SinkUpsertMaterializerV2");
    }

    @Override
    public void addFacts(
            ExecNode<?> node, Configuration config, FlinkTypeFactory types, ObjectNode json) {
        if (node instanceof StreamExecChangelogNormalize && FlinkLine.V1_20.isRunning()) {
            json.put("comparesKinds", true);
        }
    }

    /** Adds what plan/changelog_planners.cc reads. */
    static void describe(
            Object materializer,
            ExecNode<?> sink,
            int[] primaryKey,
            ReadableConfig config,
            ObjectNode json) {
        json.set("primaryKey", NodeWriter.toTree(primaryKey));
        json.set(
                "upsertKey",
                NodeWriter.toTree(PrivateField.read(sink, "inputUpsertKey", int[].class)));
        if (materializer instanceof SinkUpsertMaterializer) {
            StateTtlConfig ttl = PrivateField.read(materializer, "ttlConfig", StateTtlConfig.class);
            json.put("ttlMillis", ttl.isEnabled() ? ttl.getTimeToLive().toMillis() : 0);
            return;
        }
        SequencedRows.describe(materializer, config, json);
    }

    @Override
    public void addStates(Stage stage, FlinkTypeFactory types, StockStates states) {
        if (!(stage.owner instanceof StreamExecSink)) {
            return;
        }
        Object materializer = SinkOperators.addedByPlanner(stage.transformation);
        if (materializer instanceof SinkUpsertMaterializer) {
            states.addValue(
                    "values",
                    new ListSerializer<>(
                            PrivateField.read(
                                    materializer, "serializer", RowDataSerializer.class)));
        } else {
            SequencedRows.addStates(materializer, states);
        }
    }
}
