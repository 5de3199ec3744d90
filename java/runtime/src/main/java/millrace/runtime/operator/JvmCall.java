package millrace.runtime.operator;

import java.util.function.Consumer;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.functions.util.FunctionUtils;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;

/** Runs Flink's generated code for an expression that has no kernel, over a batch at a time. */
final class JvmCall {
    private final JvmCallSpec spec;
    private final RuntimeContext context;
    private final GenericRowData rejected;

    private FlatMapFunction<RowData, RowData> function;
    private BatchRows arguments;
    private BatchBuilder results;

    private final Collector<RowData> collector =
            new Collector<>() {
                @Override
                public void collect(RowData row) {
                    results.add(row);
                }

                @Override
                public void close() {}
            };

    JvmCall(JvmCallSpec spec, RuntimeContext context) {
        this.spec = spec;
        this.context = context;
        rejected = new GenericRowData(spec.results.getFieldCount());
        rejected.setField(0, false);
    }

    void open() throws Exception {
        if (!spec.standby) {
            start();
        }
    }

    private void start() throws Exception {
        arguments = new BatchRows(spec.arguments, true);
        results = new BatchBuilder(spec.results, BatchBuilder.EVERYTHING, BatchRef.MAX_ROWS);
        function = spec.function.newInstance(context.getUserCodeClassLoader());
        FunctionUtils.setFunctionRuntimeContext(function, context);
        FunctionUtils.openFunction(function, DefaultOpenContext.INSTANCE);
    }

    /** Returns the results of the rows before the first that throws, and reports its exception. */
    BatchRef evaluate(BatchRef batch, Consumer<Throwable> onFailure) throws Exception {
        if (function == null) {
            start();
        }
        results.clear();
        arguments.pointTo(batch);
        try {
            for (int row = 0; row < batch.size(); row++) {
                function.flatMap(arguments.view(row), collector);
                if (results.size() == row) {
                    results.add(rejected);
                }
            }
        } catch (Throwable failure) {
            onFailure.accept(failure);
        } finally {
            arguments.release();
        }
        return results.build();
    }

    void close() throws Exception {
        try (BatchBuilder freed = results) {
            FunctionUtils.closeFunction(function);
        }
    }
}
