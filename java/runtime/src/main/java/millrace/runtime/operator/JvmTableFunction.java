package millrace.runtime.operator;

import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.functions.util.FunctionUtils;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;

/**
 * Java's half of Host::CallTableFunction (core/host.h). A function cannot be paused, so each full
 * batch of its rows goes to C++, and down the chain, from inside its call to collect.
 */
final class JvmTableFunction implements AutoCloseable {
    /** A slow function's rows wait no longer than this, plus one call. Nor does cancelling. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final JvmTableFunctionSpec spec;
    private final RuntimeContext context;
    private final int[] causes;

    private FlatMapFunction<RowData, RowData> function;
    private BatchRows arguments;
    private BatchBuilder rows;

    /** C++'s Delivery during a call, until it fails. Otherwise 0. */
    private long delivery;

    private int row;
    private long lastDeliveryNanos;

    private final Collector<RowData> collector =
            new Collector<>() {
                @Override
                public void collect(RowData collected) {
                    if (delivery == 0) {
                        throw new IllegalStateException(
                                "A table function collected a row after its operator had failed,"
                                        + " or outside eval and finish.");
                    }
                    causes[rows.size()] = row;
                    rows.add(collected);
                    if (rows.isFull()) {
                        deliver();
                    }
                }

                @Override
                public void close() {}
            };

    JvmTableFunction(JvmTableFunctionSpec spec, RuntimeContext context, int batchSize) {
        this.spec = spec;
        this.context = context;
        causes = new int[batchSize];
    }

    void open() throws Exception {
        arguments = new BatchRows(spec.arguments, true);
        rows = new BatchBuilder(spec.rows, spec.demand, causes.length);
        function = spec.function.newInstance(context.getUserCodeClassLoader());
        FunctionUtils.setFunctionRuntimeContext(function, context);
        FunctionUtils.openFunction(function, DefaultOpenContext.INSTANCE);
    }

    /** Returns the number of calls before the first that throws, and reports its exception. */
    int call(long batch, long receiver, Consumer<Throwable> onFailure) {
        delivery = receiver;
        row = 0;
        try {
            if (batch == 0) {
                finish();
            } else {
                evaluate(new BatchRef(batch));
            }
        } catch (Throwable failure) {
            // A failed delivery is about earlier rows, and has reported its own exception.
            if (delivery != 0) {
                onFailure.accept(failure);
            }
        }
        arguments.release();
        if (rows.size() > 0) {
            deliver();
        }
        delivery = 0;
        return row;
    }

    private void evaluate(BatchRef batch) throws Exception {
        arguments.pointTo(batch);
        lastDeliveryNanos = System.nanoTime();
        for (; row < batch.size() && delivery != 0; row++) {
            function.flatMap(arguments.view(row), collector);
            if (System.nanoTime() - lastDeliveryNanos > PATIENCE_NANOS) {
                deliver();
            }
        }
    }

    private void finish() throws Throwable {
        try {
            function.getClass()
                    .getMethod(JvmTableFunctionSpec.FINISH, Collector.class)
                    .invoke(function, collector);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
        row++;
    }

    private void deliver() {
        if (delivery != 0 && !deliver(delivery, rows.build().address(), causes)) {
            delivery = 0;
        }
        rows.clear();
        lastDeliveryNanos = System.nanoTime();
    }

    @Override
    public void close() throws Exception {
        try (BatchBuilder freed = rows) {
            FunctionUtils.closeFunction(function);
        }
    }

    private static native boolean deliver(long delivery, long batch, int[] causes);
}
