package millrace.runtime.state;

import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import millrace.runtime.StateBackends;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.util.IOUtils;
import org.slf4j.LoggerFactory;

/**
 * Where one native state store lives: in the slot's memory budget, and in a tier on local disk.
 * Threading: the task's thread, except for the gauges.
 */
public final class StateStorage implements AutoCloseable {
    private static final int LOOKUPS = 0;
    private static final int MISSES = 1;
    private static final int SPILLED_BYTES = 2;

    final long store;
    final Environment environment;

    final Configuration config;

    private final String folderPrefix;
    private final TaskMemory memory;
    private RocksTier tier;

    /** A copy, since a gauge may outlive the store. */
    private volatile long[] statistics = new long[3];

    public StateStorage(long store, TaskMemory memory, AbstractStreamOperator<?> host) {
        this.store = store;
        environment = host.getContainingTask().getEnvironment();
        this.memory = memory;
        config = memory.config;
        StateBackends.unsupported(config).ifPresent(StateStorage::warnOfOtherBackend);
        folderPrefix = "millrace_job_" + environment.getJobID() + "_op_" + host.getOperatorID();
        NativeStorage.setBudget(store, memory.slot().handle(), this);
        addGauges(host.getMetricGroup().addGroup("millrace"));
    }

    /** Lets a store that gets no rows make room for the others. Requires: no call is under way. */
    public void tick() throws IOException {
        NativeStorage.endBatch(store);
        updateGauges();
    }

    public void updateGauges() {
        long[] current = new long[statistics.length];
        NativeStorage.readStatistics(store, current);
        statistics = current;
    }

    /** The store may be destroyed before or after this. */
    @Override
    public void close() throws Exception {
        IOUtils.closeAll(tier);
    }

    /** The TaskManager deletes it when it ends. */
    Path workingDirectory() {
        return environment.getTaskManagerInfo().getTmpWorkingDirectory().toPath();
    }

    /** A name that is not taken. */
    Path newFolderIn(Path parent) {
        return parent.resolve(folderPrefix + "_uuid_" + UUID.randomUUID());
    }

    /** Requires: there is no tier yet. It is closed with this. */
    RocksTier openTier(Path folder, String databaseOptions, String tableOptions)
            throws IOException {
        tier = new RocksTier(folder, databaseOptions, tableOptions, memory.slot());
        return tier;
    }

    /** Called by jni/storage_jni.cc. */
    long openSpillTier() throws IOException {
        memory.slot().warnOfSpillingOnce();
        return openTier(newFolderIn(workingDirectory()), "", "").handle();
    }

    private void addGauges(MetricGroup metrics) {
        SlotMemory slot = memory.slot();
        metrics.gauge("memoryBudget", () -> slot.limit);
        metrics.gauge("memoryUsed", slot::used);
        metrics.gauge("memoryPeak", slot::peak);
        metrics.gauge("cacheHits", this::hits);
        metrics.gauge("cacheMisses", () -> statistics[MISSES]);
        metrics.gauge("spilledBytes", () -> statistics[SPILLED_BYTES]);
    }

    /** One lookup may read the tier several times. */
    private long hits() {
        long[] current = statistics;
        return Math.max(0, current[LOOKUPS] - current[MISSES]);
    }

    private static void warnOfOtherBackend(String backend) {
        LoggerFactory.getLogger(StateStorage.class)
                .warn(
                        "Millrace keeps this operator's state as on hashmap, because the job was"
                                + " planned without the cluster's state backend, {}. Set"
                                + " state.backend.type on the client too.",
                        backend);
    }
}
