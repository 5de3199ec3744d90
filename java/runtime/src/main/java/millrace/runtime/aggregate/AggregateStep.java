package millrace.runtime.aggregate;

import millrace.runtime.PrivateField;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.dataview.StateDataViewStore;
import org.apache.flink.table.runtime.generated.AggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedAggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedRecordEqualiser;
import org.apache.flink.table.runtime.operators.aggregate.GroupAggFunction;
import org.apache.flink.table.runtime.operators.aggregate.RecordCounter;
import org.apache.flink.table.runtime.operators.aggregate.utils.GroupAggHelper;
import org.apache.flink.util.Collector;

/** Flink counterpart: GroupAggFunction, whose helper it runs. */
final class AggregateStep implements GroupStep {
    private static final long serialVersionUID = 1L;

    private final GeneratedAggsHandleFunction code;
    private final GeneratedRecordEqualiser equaliser;
    private final RecordCounter counter;
    private final boolean emitsUpdateBefore;
    private final StateTtlConfig ttl;

    private transient AggsHandleFunction handler;
    private transient GroupAggHelper helper;
    private transient RowData latest;

    AggregateStep(GroupAggFunction stock) {
        code = PrivateField.read(stock, "genAggsHandler", GeneratedAggsHandleFunction.class);
        equaliser = PrivateField.read(stock, "genRecordEqualiser", GeneratedRecordEqualiser.class);
        counter = PrivateField.read(stock, "recordCounter", RecordCounter.class);
        emitsUpdateBefore = PrivateField.read(stock, "generateUpdateBefore", Boolean.class);
        ttl = PrivateField.read(stock, "ttlConfig", StateTtlConfig.class);
    }

    @Override
    public void open(ClassLoader loader, StateDataViewStore views) throws Exception {
        handler = code.newInstance(loader);
        handler.open(views);
        helper =
                new GroupAggHelper(
                        counter, emitsUpdateBefore, ttl, handler, equaliser.newInstance(loader)) {
                    @Override
                    protected void updateAccumulatorsState(RowData updated) {
                        latest = updated;
                    }

                    @Override
                    protected void clearAccumulatorsState() {
                        latest = null;
                    }
                };
    }

    @Override
    public RowData apply(RowData input, RowData key, RowData accumulators, Collector<RowData> out)
            throws Exception {
        latest = accumulators;
        helper.processElement(input, key, accumulators, out);
        return latest;
    }

    @Override
    public void close() throws Exception {
        if (handler != null) {
            handler.close();
        }
    }
}
