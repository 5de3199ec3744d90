package millrace.runtime.aggregate;

import millrace.runtime.PrivateField;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.util.RowDataUtil;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.table.runtime.dataview.StateDataViewStore;
import org.apache.flink.table.runtime.generated.AggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedAggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedRecordEqualiser;
import org.apache.flink.table.runtime.generated.RecordEqualiser;
import org.apache.flink.table.runtime.operators.aggregate.GroupAggFunction;
import org.apache.flink.table.runtime.operators.aggregate.RecordCounter;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;

/** Flink counterpart: GroupAggFunction, whose generated code it runs. */
final class AggregateStep implements GroupStep {
    private static final long serialVersionUID = 1L;

    private final GeneratedAggsHandleFunction code;
    private final GeneratedRecordEqualiser equaliserCode;
    private final RecordCounter counter;
    private final boolean emitsUpdateBefore;

    /** If so, an unchanged result is emitted again to keep the next operator's state. */
    final boolean hasTtl;

    private transient AggsHandleFunction handler;
    private transient RecordEqualiser equaliser;
    private transient JoinedRowData change;

    AggregateStep(GroupAggFunction stock) {
        code = PrivateField.read(stock, "genAggsHandler", GeneratedAggsHandleFunction.class);
        equaliserCode =
                PrivateField.read(stock, "genRecordEqualiser", GeneratedRecordEqualiser.class);
        counter = PrivateField.read(stock, "recordCounter", RecordCounter.class);
        emitsUpdateBefore = PrivateField.read(stock, "generateUpdateBefore", Boolean.class);
        hasTtl =
                FlinkLine.V1_20.isRunning()
                        ? PrivateField.read(stock, "stateRetentionTime", Long.class) > 0
                        : PrivateField.read(stock, "ttlConfig", StateTtlConfig.class).isEnabled();
    }

    @Override
    public void open(ClassLoader loader, StateDataViewStore views) throws Exception {
        handler = code.newInstance(loader);
        handler.open(views);
        equaliser = equaliserCode.newInstance(loader);
        change = new JoinedRowData();
    }

    @Override
    public RowData apply(RowData input, RowData key, RowData accumulators, Collector<RowData> out)
            throws Exception {
        boolean isNew = accumulators == null;
        boolean adds = RowDataUtil.isAccumulateMsg(input);
        if (isNew && !adds) {
            return null;
        }
        handler.setAccumulators(isNew ? handler.createAccumulators() : accumulators);
        RowData before = handler.getValue();
        if (adds) {
            handler.accumulate(input);
        } else {
            handler.retract(input);
        }
        RowData after = handler.getValue();
        RowData updated = handler.getAccumulators();

        if (counter.recordCountIsZero(updated)) {
            if (!isNew) {
                emit(RowKind.DELETE, key, before, out);
            }
            handler.cleanup();
            return null;
        }
        if (isNew) {
            emit(RowKind.INSERT, key, after, out);
        } else if (hasTtl || !equaliser.equals(before, after)) {
            if (emitsUpdateBefore) {
                emit(RowKind.UPDATE_BEFORE, key, before, out);
            }
            emit(RowKind.UPDATE_AFTER, key, after, out);
        }
        return updated;
    }

    private void emit(RowKind kind, RowData key, RowData result, Collector<RowData> out) {
        change.replace(key, result).setRowKind(kind);
        out.collect(change);
    }

    @Override
    public void close() throws Exception {
        if (handler != null) {
            handler.close();
        }
    }
}
