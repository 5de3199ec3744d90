package millrace.runtime.state;

import millrace.runtime.PrivateField;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.memory.OpaqueMemoryResource;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/**
 * An operator's hold on its slot's memory budget. From then on, the native batches of the task's
 * thread count against that budget, also those of the chained source and sinks.
 */
public final class TaskMemory implements AutoCloseable {
    /** The cluster's options, and over them the job's. The planner sees only the latter. */
    final Configuration config;

    private final OpaqueMemoryResource<SlotMemory> shared;

    /** Requires: this is the task's thread. */
    public TaskMemory(AbstractStreamOperator<?> host) throws Exception {
        this(host.getContainingTask().getEnvironment(), host.getOperatorConfig());
    }

    /** For the writer of a Sink V2, on the task's thread. */
    public static TaskMemory of(WriterInitContext context) throws Exception {
        Object runtime = PrivateField.read(context, "runtimeContext", Object.class);
        return new TaskMemory(
                PrivateField.read(runtime, "taskEnvironment", Environment.class),
                PrivateField.read(runtime, "streamConfig", StreamConfig.class));
    }

    private TaskMemory(Environment environment, StreamConfig operator) throws Exception {
        config = new Configuration(environment.getTaskManagerInfo().getConfiguration());
        config.addAll(environment.getJobConfiguration());
        shared =
                environment
                        .getMemoryManager()
                        .getExternalSharedMemoryResource(
                                SlotMemory.class.getName(),
                                unused ->
                                        new SlotMemory(
                                                BudgetSize.of(environment, operator, config)),
                                0);
        chargeThisThread();
    }

    /** For another thread that works for the task. */
    public void chargeThisThread() {
        NativeStorage.chargeThisThreadTo(slot().handle());
    }

    SlotMemory slot() {
        return shared.getResourceHandle();
    }

    @Override
    public void close() throws Exception {
        shared.close();
    }
}
