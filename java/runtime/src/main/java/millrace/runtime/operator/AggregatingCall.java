package millrace.runtime.operator;

import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.dataview.PerKeyStateDataViewStore;
import org.apache.flink.table.runtime.generated.AggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedAggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.util.Collector;

/**
 * Aggregates that keep no state between their groups, as the function of a {@link JvmCall}. A row
 * that starts with FALSE is accumulated and gives NULLs. One with TRUE ends the group, and gives
 * its results.
 */
public final class AggregatingCall extends RichFlatMapFunction<RowData, RowData> {
    private static final long serialVersionUID = 1L;

    private final transient AggsHandleFunction handler;
    private final transient RowData nulls;
    private transient boolean isInGroup;

    private AggregatingCall(AggsHandleFunction handler, int resultCount) {
        this.handler = handler;
        nulls = new GenericRowData(resultCount);
    }

    public static GeneratedFunction<FlatMapFunction<RowData, RowData>> of(
            GeneratedAggsHandleFunction handler, int resultCount) {
        return new GeneratedFunction<>(
                handler.getClassName(), "", new Object[0], new Configuration()) {
            private static final long serialVersionUID = 1L;

            @Override
            public FlatMapFunction<RowData, RowData> newInstance(ClassLoader classLoader) {
                return new AggregatingCall(handler.newInstance(classLoader), resultCount);
            }
        };
    }

    @Override
    public void open(OpenContext context) throws Exception {
        handler.open(new PerKeyStateDataViewStore(getRuntimeContext()));
    }

    @Override
    public void flatMap(RowData row, Collector<RowData> out) throws Exception {
        if (!isInGroup) {
            handler.setAccumulators(handler.createAccumulators());
        }
        isInGroup = !row.getBoolean(0);
        if (isInGroup) {
            handler.accumulate(row);
        }
        out.collect(isInGroup ? nulls : handler.getValue());
    }

    @Override
    public void close() throws Exception {
        handler.close();
    }
}
