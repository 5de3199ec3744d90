package millrace.runtime.aggregate;

import java.io.Serializable;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.dataview.StateDataViewStore;
import org.apache.flink.util.Collector;

/** What one row does to its group, by Flink's generated code. It travels unopened. */
interface GroupStep extends Serializable {
    void open(ClassLoader loader, StateDataViewStore views) throws Exception;

    /** Takes and returns the group's accumulators, which are null while it is empty. */
    RowData apply(RowData input, RowData key, RowData accumulators, Collector<RowData> out)
            throws Exception;

    /** Also if it was never opened. */
    void close() throws Exception;
}
