package millrace.runtime.operator;

import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import millrace.runtime.StateBackends;
import millrace.runtime.state.KeyedSnapshots;
import millrace.runtime.state.StateTypes;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.slf4j.LoggerFactory;

/**
 * Connects a keyed native operator's state to Flink's checkpoints. The planner takes the state key
 * away from the operator, so Flink builds no keyed backend and leaves the keyed handles to us.
 */
final class HostedState {
    private final KeyedSnapshots snapshots;

    /** The union state of Flink's window operators, or null. */
    private ListState<Long> watermarks;

    private long watermark = Long.MIN_VALUE;

    /** Creates the operator's state, and restores it if the task was given any. */
    HostedState(NativeOperator operator, StateTypes types, AbstractStreamOperator<?> host)
            throws Exception {
        Environment environment = host.getContainingTask().getEnvironment();
        warnOfOtherBackend(environment);
        TaskInfo task = environment.getTaskInfo();
        KeyGroupRange range =
                KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                        task.getMaxNumberOfParallelSubtasks(),
                        task.getNumberOfParallelSubtasks(),
                        task.getIndexOfThisSubtask());
        long store = operator.createState(range, task.getMaxNumberOfParallelSubtasks());
        snapshots = new KeyedSnapshots(store, range, types, host);
        snapshots.restore(
                environment.getTaskStateManager().prioritizedOperatorState(host.getOperatorID()));
    }

    /** The planner sees only the client's options, and the cluster's may name a backend. */
    private static void warnOfOtherBackend(Environment environment) {
        Configuration config =
                new Configuration(environment.getTaskManagerInfo().getConfiguration());
        config.addAll(environment.getJobConfiguration());
        Optional<String> backend = StateBackends.unsupported(config);
        if (backend.isPresent()) {
            LoggerFactory.getLogger(HostedState.class)
                    .warn(
                            "Millrace keeps this operator's state in memory, because the job was"
                                    + " planned without the cluster's state backend, {}. Set"
                                    + " state.backend.type on the client too.",
                            backend.get());
        }
    }

    /** Makes the watermark part of the state. After a restore it is the least of all subtasks'. */
    void keepWatermark(StateInitializationContext context) throws Exception {
        watermarks =
                context.getOperatorStateStore()
                        .getUnionListState(
                                new ListStateDescriptor<>("watermark", LongSerializer.INSTANCE));
        long least =
                StreamSupport.stream(watermarks.get().spliterator(), false)
                        .reduce(Long.MAX_VALUE, Math::min);
        if (least != Long.MAX_VALUE) {
            watermark = least;
        }
    }

    long watermark() {
        return watermark;
    }

    void advanceWatermark(long time) {
        watermark = Math.max(watermark, time);
    }

    void beforeSnapshot() throws Exception {
        if (watermarks != null) {
            watermarks.update(List.of(watermark));
        }
    }

    void snapshot(
            OperatorSnapshotFutures into,
            CheckpointOptions options,
            CheckpointStreamFactory streams)
            throws Exception {
        try {
            into.setKeyedStateManagedFuture(snapshots.snapshot(options, streams));
        } catch (Exception e) {
            into.cancel();
            throw e;
        }
    }
}
