package millrace.runtime.state;

import java.util.Optional;
import millrace.runtime.MillraceOptions;
import millrace.runtime.StateBackends;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.slf4j.LoggerFactory;

/** How much memory the native operators of a slot may use: docs/state.md. */
final class BudgetSize {
    private static final MemorySize FLOOR = MemorySize.ofMebiBytes(16);
    private static final MemorySize ALLOWANCE = MemorySize.ofMebiBytes(16);

    /** What an embedded cluster puts in place of a task off-heap size that is not set. */
    private static final MemorySize UNLIMITED = MemorySize.ofMebiBytes(1 << 20);

    /** By name, since a job on the heap may run without the classes of Flink's RocksDB backend. */
    private static final ConfigOption<MemorySize> ROCKSDB_PER_SLOT =
            ConfigOptions.key("state.backend.rocksdb.memory.fixed-per-slot")
                    .memoryType()
                    .noDefaultValue();

    private BudgetSize() {}

    /**
     * @param config the cluster's options, and over them the job's
     */
    static long of(Environment environment, StreamConfig operator, Configuration config) {
        boolean rocksDb = StateBackends.isRocksDb(config);
        Optional<MemorySize> fixed =
                MillraceOptions.memoryBudget(config)
                        .or(() -> config.getOptional(ROCKSDB_PER_SLOT).filter(size -> rocksDb));
        if (fixed.isPresent()) {
            return fixed.get().getBytes();
        }
        long size = managed(environment, operator) + offHeap(environment, rocksDb);
        if (size >= FLOOR.getBytes()) {
            return size;
        }
        LoggerFactory.getLogger(BudgetSize.class)
                .warn(
                        "This slot has {} of managed and task off-heap memory, and Millrace needs"
                                + " {}. It takes {} from the JVM overhead. Raise {}.",
                        new MemorySize(size),
                        FLOOR,
                        ALLOWANCE,
                        TaskManagerOptions.MANAGED_MEMORY_SIZE.key());
        return size + ALLOWANCE.getBytes();
    }

    /** The share of all operators together, beside Flink's own RocksDB and Python. */
    private static long managed(Environment environment, StreamConfig operator) {
        StreamConfig all = new StreamConfig(new Configuration(operator.getConfiguration()));
        all.setManagedMemoryFractionOperatorOfUseCase(ManagedMemoryUseCase.OPERATOR, 1);
        double share =
                all.getManagedMemoryFractionOperatorUseCaseOfSlot(
                        ManagedMemoryUseCase.OPERATOR,
                        environment.getJobConfiguration(),
                        environment.getTaskManagerInfo().getConfiguration(),
                        environment.getUserCodeClassLoader().asClassLoader());
        return (long) (environment.getMemoryManager().getMemorySize() * share);
    }

    private static long offHeap(Environment environment, boolean rocksDb) {
        Configuration cluster = environment.getTaskManagerInfo().getConfiguration();
        long size = cluster.get(TaskManagerOptions.TASK_OFF_HEAP_MEMORY).getBytes();
        if (size >= UNLIMITED.getBytes()) {
            size = rocksDb ? 0 : Runtime.getRuntime().maxMemory(); // What Flink's backend may use.
        }
        return size / Math.max(1, cluster.get(TaskManagerOptions.NUM_TASK_SLOTS));
    }
}
