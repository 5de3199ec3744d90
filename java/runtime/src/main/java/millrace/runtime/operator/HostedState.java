package millrace.runtime.operator;

import java.util.List;
import java.util.stream.StreamSupport;
import millrace.runtime.state.KeyedSnapshots;
import millrace.runtime.state.StateStorage;
import millrace.runtime.state.StateTypes;
import millrace.runtime.state.TaskMemory;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.util.IOUtils;

/**
 * Connects a keyed native operator's state to Flink's checkpoints. The planner takes the state key
 * away from the operator, so Flink builds no keyed backend and leaves the keyed handles to us.
 */
final class HostedState implements AutoCloseable {
    private StateStorage storage;
    private KeyedSnapshots snapshots;

    /** The union state of Flink's window operators, or null. */
    private ListState<Long> watermarks;

    private long watermark = Long.MIN_VALUE;

    /** Creates the operator's state, and restores it if the task was given any. */
    void open(
            NativeOperator operator,
            StateTypes types,
            TaskMemory memory,
            AbstractStreamOperator<?> host)
            throws Exception {
        Environment environment = host.getContainingTask().getEnvironment();
        TaskInfo task = environment.getTaskInfo();
        KeyGroupRange range =
                KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                        task.getMaxNumberOfParallelSubtasks(),
                        task.getNumberOfParallelSubtasks(),
                        task.getIndexOfThisSubtask());
        long store = operator.createState(range, task.getMaxNumberOfParallelSubtasks());
        storage = new StateStorage(store, memory, host);
        snapshots = new KeyedSnapshots(storage, range, types, host);
        snapshots.restore(
                environment.getTaskStateManager().prioritizedOperatorState(host.getOperatorID()));
    }

    StateStorage storage() {
        return storage;
    }

    KeyedSnapshots snapshots() {
        return snapshots;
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
            long id,
            CheckpointOptions options,
            CheckpointStreamFactory streams)
            throws Exception {
        try {
            into.setKeyedStateManagedFuture(snapshots.snapshot(id, options, streams));
        } catch (Exception e) {
            into.cancel();
            throw e;
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(snapshots, storage);
    }
}
