package millrace.planner;

import millrace.runtime.PrivateField;
import millrace.runtime.StateBackends;
import millrace.runtime.state.GeneratedKeys;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.runtime.TupleSerializer;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecSink;
import org.apache.flink.table.runtime.operators.sink.SinkUpsertMaterializer;
import org.apache.flink.table.runtime.operators.sink.SinkUpsertMaterializerV2;
import org.apache.flink.table.runtime.sequencedmultisetstate.SequencedMultiSetStateConfig;
import org.apache.flink.table.runtime.sequencedmultisetstate.SequencedMultiSetStateContext;
import org.apache.flink.table.runtime.sequencedmultisetstate.linked.MetaSqnInfoSerializer;
import org.apache.flink.table.runtime.sequencedmultisetstate.linked.NodeSerializer;
import org.apache.flink.table.runtime.sequencedmultisetstate.linked.RowSqnInfoSerializer;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;

/** A sink's upsert materializer. */
final class ChangelogNodes implements NodeFamily {
    static boolean isMaterializer(Object operator) {
        return operator instanceof SinkUpsertMaterializer
                || operator instanceof SinkUpsertMaterializerV2;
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
        SequencedMultiSetStateConfig state = stateOf(materializer).config;
        boolean rocksDb = StateBackends.isRocksDb(config);
        json.put("strategy", state.getStrategy().name());
        json.put("high", state.getAdaptiveHighThresholdOverride().orElse(rocksDb ? 50L : 400L));
        json.put("low", state.getAdaptiveLowThresholdOverride().orElse(rocksDb ? 40L : 300L));
    }

    @Override
    public void addStates(Stage stage, FlinkTypeFactory types, StockStates states) {
        if (!(stage.owner instanceof StreamExecSink)) {
            return;
        }
        Object materializer = SinkOperators.addedByPlanner(stage.transformation);
        RowDataSerializer rows = rowSerializerOf(materializer);
        if (materializer instanceof SinkUpsertMaterializer) {
            states.addValue("values", new ListSerializer<>(rows));
            return;
        }
        states.addValue("list", stampedRows(rows));
        states.addValue("highestSqnState", new MetaSqnInfoSerializer());
        states.addValue("sqnToNodeState", new NodeSerializer(rows));
        states.addValue("rowToSqnState", new RowSqnInfoSerializer());
        states.addMapKey("rowToSqnState", GeneratedKeys.serializerFor(stateOf(materializer)));
    }

    private static TypeSerializer<?> stampedRows(RowDataSerializer rows) {
        TypeSerializer<?>[] fields = {rows, LongSerializer.INSTANCE};
        return new ListSerializer<>(new TupleSerializer<>(Tuple.getTupleClass(2), fields));
    }

    private static RowDataSerializer rowSerializerOf(Object materializer) {
        return materializer instanceof SinkUpsertMaterializer
                ? PrivateField.read(materializer, "serializer", RowDataSerializer.class)
                : (RowDataSerializer) stateOf(materializer).recordSerializer;
    }

    private static SequencedMultiSetStateContext stateOf(Object materializer) {
        return PrivateField.read(
                materializer, "stateParameters", SequencedMultiSetStateContext.class);
    }
}
