package millrace.runtime.operator;

import java.util.function.Consumer;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.runtime.metrics.groups.TaskIOMetricGroup;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;

/** A stateless native operator that is no part of a task's chain. */
public final class DetachedOperator implements AutoCloseable {
    private static final TaskIOMetricGroup NO_TASK =
            UnregisteredMetricGroups.createUnregisteredTaskMetricGroup().getIOMetricGroup();

    private final NativeOperator operator;

    public DetachedOperator(OperatorSpec spec, RuntimeContext context) {
        operator = new NativeOperator(spec, context, NO_TASK, () -> false);
    }

    /** Converts the fields that the operator reads. */
    public static BatchBuilder newInput(OperatorSpec spec, int capacity) {
        OperatorSpec.Input input = spec.inputs.get(0);
        return new BatchBuilder(input.type, input.demand, capacity);
    }

    public void open(Consumer<BatchRef> receiver) throws Exception {
        operator.open(
                new NativeOperator.Output() {
                    @Override
                    public void emit(BatchRef batch) {
                        receiver.accept(batch);
                    }

                    @Override
                    public void emitWatermark(long time) {}

                    @Override
                    public void emitIdleness(boolean idle) {}
                },
                Long.MIN_VALUE);
    }

    /** Requires: no earlier call threw. */
    public void process(BatchRef batch) throws Exception {
        operator.process(0, batch);
    }

    public long rowsGivenToJvm() {
        return operator.rowsGivenToJvm();
    }

    @Override
    public void close() throws Exception {
        operator.close();
    }
}
