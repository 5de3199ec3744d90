package millrace.runtime.aggregate;

import millrace.runtime.PrivateField;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.util.RowDataUtil;
import org.apache.flink.table.runtime.dataview.StateDataViewStore;
import org.apache.flink.table.runtime.generated.GeneratedTableAggsHandleFunction;
import org.apache.flink.table.runtime.generated.TableAggsHandleFunction;
import org.apache.flink.table.runtime.operators.aggregate.GroupTableAggFunction;
import org.apache.flink.table.runtime.operators.aggregate.RecordCounter;
import org.apache.flink.util.Collector;

/**
 * Flink counterpart: GroupTableAggFunction. Unlike an aggregate, it applies a retraction to a group
 * that has no state.
 */
final class TableAggregateStep implements GroupStep {
    private static final long serialVersionUID = 1L;

    private final GeneratedTableAggsHandleFunction code;
    private final RecordCounter counter;

    /** Whether all earlier results are deleted before a row's. A function may do that itself. */
    private final boolean deletesResults;

    private transient TableAggsHandleFunction handler;

    TableAggregateStep(GroupTableAggFunction stock) {
        code = PrivateField.read(stock, "genAggsHandler", GeneratedTableAggsHandleFunction.class);
        counter = PrivateField.read(stock, "recordCounter", RecordCounter.class);
        deletesResults =
                PrivateField.read(stock, "generateUpdateBefore", Boolean.class)
                        && !PrivateField.read(stock, "incrementalUpdate", Boolean.class);
    }

    @Override
    public void open(ClassLoader loader, StateDataViewStore views) throws Exception {
        handler = code.newInstance(loader);
        handler.open(views);
    }

    @Override
    public RowData apply(RowData input, RowData key, RowData accumulators, Collector<RowData> out)
            throws Exception {
        handler.setAccumulators(accumulators == null ? handler.createAccumulators() : accumulators);
        if (accumulators != null && deletesResults) {
            handler.emitValue(out, key, true);
        }
        if (RowDataUtil.isRetractMsg(input)) {
            handler.retract(input);
        } else {
            handler.accumulate(input);
        }
        RowData updated = handler.getAccumulators();
        if (counter.recordCountIsZero(updated)) {
            handler.cleanup();
            return null;
        }
        handler.emitValue(out, key, false);
        return updated;
    }

    @Override
    public void close() throws Exception {
        if (handler != null) {
            handler.close();
        }
    }
}
