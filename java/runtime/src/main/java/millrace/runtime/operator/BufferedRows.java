package millrace.runtime.operator;

import java.util.ArrayList;
import java.util.List;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.RowBytes;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.typeutils.TupleTypeInfo;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarBinaryType;

/**
 * The operator state of a sort: each row with the number of its copies, as Flink's
 * StreamSortOperator stores them. The C++ half is operators/rank/full_sort.h.
 */
final class BufferedRows {
    private static final int RESTORED_INPUT = 1;
    private static final RowType COUNTED =
            RowType.of(new VarBinaryType(VarBinaryType.MAX_LENGTH), new BigIntType());

    private final RowType type;
    private final ListState<Tuple2<RowData, Long>> state;

    BufferedRows(RowType type, StateInitializationContext context) throws Exception {
        this.type = type;
        TupleTypeInfo<Tuple2<RowData, Long>> element =
                new TupleTypeInfo<>(InternalTypeInfo.of(type), Types.LONG);
        state =
                context.getOperatorStateStore()
                        .getListState(new ListStateDescriptor<>("localBufferState", element));
    }

    void restore(NativeOperator operator) throws Exception {
        RowDataSerializer serializer = new RowDataSerializer(type);
        try (BatchBuilder batch =
                new BatchBuilder(COUNTED, BatchBuilder.EVERYTHING, BatchRef.MAX_ROWS)) {
            for (Tuple2<RowData, Long> counted : state.get()) {
                batch.add(GenericRowData.of(RowBytes.of(counted.f0, serializer), counted.f1));
                if (batch.isFull()) {
                    operator.process(RESTORED_INPUT, batch.build());
                    batch.clear();
                }
            }
            operator.process(RESTORED_INPUT, batch.build());
        }
        state.clear();
    }

    void save(NativeOperator operator) throws Exception {
        List<Tuple2<RowData, Long>> saved = new ArrayList<>();
        BatchRows rows = new BatchRows(COUNTED);
        operator.prepareSnapshot(
                batch -> {
                    rows.pointTo(batch);
                    for (int i = 0; i < batch.size(); i++) {
                        RowData counted = rows.view(i);
                        RowData row = RowBytes.toRow(counted.getBinary(0), type.getFieldCount());
                        saved.add(Tuple2.of(row, counted.getLong(1)));
                    }
                });
        state.update(saved);
    }
}
