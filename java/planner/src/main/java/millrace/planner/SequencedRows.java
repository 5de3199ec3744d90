package millrace.planner;

import millrace.runtime.PrivateField;
import millrace.runtime.StateBackends;
import millrace.runtime.state.GeneratedKeys;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.runtime.TupleSerializer;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.runtime.sequencedmultisetstate.SequencedMultiSetStateConfig;
import org.apache.flink.table.runtime.sequencedmultisetstate.SequencedMultiSetStateContext;
import org.apache.flink.table.runtime.sequencedmultisetstate.linked.MetaSqnInfoSerializer;
import org.apache.flink.table.runtime.sequencedmultisetstate.linked.NodeSerializer;
import org.apache.flink.table.runtime.sequencedmultisetstate.linked.RowSqnInfoSerializer;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;

/** The state of the second version of the upsert materializer, which Flink 1.20 lacks. */
final class SequencedRows {
    private SequencedRows() {}

    static void describe(Object materializer, ReadableConfig config, ObjectNode json) {
        SequencedMultiSetStateConfig state = stateOf(materializer).config;
        boolean rocksDb = StateBackends.isRocksDb(config);
        json.put("strategy", state.getStrategy().name());
        json.put("high", state.getAdaptiveHighThresholdOverride().orElse(rocksDb ? 50L : 400L));
        json.put("low", state.getAdaptiveLowThresholdOverride().orElse(rocksDb ? 40L : 300L));
    }

    static void addStates(Object materializer, StockStates states) {
        SequencedMultiSetStateContext state = stateOf(materializer);
        RowDataSerializer rows = (RowDataSerializer) state.recordSerializer;
        states.addValue("list", stampedRows(rows));
        states.addValue("highestSqnState", new MetaSqnInfoSerializer());
        states.addValue("sqnToNodeState", new NodeSerializer(rows));
        states.addValue("rowToSqnState", new RowSqnInfoSerializer());
        states.addMapKey("rowToSqnState", GeneratedKeys.serializerFor(state));
    }

    private static TypeSerializer<?> stampedRows(RowDataSerializer rows) {
        TypeSerializer<?>[] fields = {rows, LongSerializer.INSTANCE};
        return new ListSerializer<>(new TupleSerializer<>(Tuple.getTupleClass(2), fields));
    }

    private static SequencedMultiSetStateContext stateOf(Object materializer) {
        return PrivateField.read(
                materializer, "stateParameters", SequencedMultiSetStateContext.class);
    }
}
