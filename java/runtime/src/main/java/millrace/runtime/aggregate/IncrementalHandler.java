package millrace.runtime.aggregate;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.dataview.StateDataViewStore;
import org.apache.flink.table.runtime.generated.AggsHandleFunction;
import org.apache.flink.table.runtime.generated.NamespaceAggsHandleFunction;

/**
 * Flink can generate an incremental phase's handler only without namespaces. This takes that of a
 * merge for the group whose DISTINCT views it goes to.
 */
final class IncrementalHandler implements NamespaceAggsHandleFunction<Long> {
    private final AggsHandleFunction handler;
    private final OpaqueStates states;

    IncrementalHandler(AggsHandleFunction handler, OpaqueStates states) {
        this.handler = handler;
        this.states = states;
    }

    @Override
    public void open(StateDataViewStore store) throws Exception {
        handler.open(store);
    }

    @Override
    public void merge(Long group, RowData other) throws Exception {
        states.setGroup(group.intValue());
        handler.merge(other);
    }

    @Override
    public RowData createAccumulators() throws Exception {
        return handler.createAccumulators();
    }

    @Override
    public void setAccumulators(Long group, RowData accumulators) throws Exception {
        handler.setAccumulators(accumulators);
    }

    @Override
    public RowData getAccumulators() throws Exception {
        return handler.getAccumulators();
    }

    @Override
    public void accumulate(RowData row) throws Exception {
        handler.accumulate(row);
    }

    @Override
    public void retract(RowData row) throws Exception {
        handler.retract(row);
    }

    @Override
    public RowData getValue(Long group) throws Exception {
        return handler.getValue();
    }

    @Override
    public void cleanup(Long group) throws Exception {
        handler.cleanup();
    }

    @Override
    public void close() throws Exception {
        handler.close();
    }
}
