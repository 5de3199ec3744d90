package millrace.runtime.state;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.state.ChannelStateHelper;
import org.apache.flink.runtime.state.CheckpointStateOutputStream;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.CheckpointedStateScope;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle.HandleAndLocalPath;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.InputChannelStateHandle;
import org.apache.flink.runtime.state.InputStateHandle;
import org.apache.flink.runtime.state.KeyGroupsSavepointStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.OperatorStreamStateHandle;
import org.apache.flink.runtime.state.OutputStateHandle;
import org.apache.flink.runtime.state.ResultSubpartitionStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;

/** Copies Flink's own state into a savepoint, byte for byte. */
final class HandleCopier {
    /** In 1.20, a subtask's state has one handle for each channel. */
    private static final boolean MERGES_CHANNELS = !FlinkLine.V1_20.isRunning();

    private final CheckpointStreamFactory target;

    /** Several subtasks write their records in flight to one file. */
    private final Map<StreamStateHandle, StreamStateHandle> channelFiles = new HashMap<>();

    HandleCopier(CheckpointStreamFactory target) {
        this.target = target;
    }

    StateObjectCollection<OperatorStateHandle> copy(Collection<OperatorStateHandle> handles)
            throws IOException {
        StateObjectCollection<OperatorStateHandle> copies = new StateObjectCollection<>();
        for (OperatorStateHandle handle : handles) {
            // File merging leaves a handle without states, and without a file, on each operator.
            if (!handle.getStateNameToPartitionOffsets().isEmpty()) {
                copies.add(
                        new OperatorStreamStateHandle(
                                handle.getStateNameToPartitionOffsets(),
                                copyFile(handle.getDelegateStateHandle())));
            }
        }
        return copies;
    }

    KeyedStateHandle copy(KeyedStateHandle handle) throws IOException {
        if (handle instanceof KeyGroupsStateHandle) {
            KeyGroupsStateHandle groups = (KeyGroupsStateHandle) handle;
            StreamStateHandle file = copyFile(groups.getDelegateStateHandle());
            return handle instanceof KeyGroupsSavepointStateHandle
                    ? new KeyGroupsSavepointStateHandle(groups.getGroupRangeOffsets(), file)
                    : new KeyGroupsStateHandle(groups.getGroupRangeOffsets(), file);
        }
        if (handle instanceof IncrementalRemoteKeyedStateHandle) {
            return copyDatabase((IncrementalRemoteKeyedStateHandle) handle);
        }
        throw new IOException(
                "A stock operator's " + handle.getClass().getSimpleName() + " cannot be copied.");
    }

    StateObjectCollection<InputStateHandle> copyInputChannels(OperatorSubtaskState subtask)
            throws IOException {
        List<InputChannelStateHandle> copies = new ArrayList<>();
        for (var channel : inputsOf(subtask)) {
            copies.add(
                    new InputChannelStateHandle(
                            channel.getSubtaskIndex(),
                            channel.getInfo(),
                            copyChannelFile(channel.getDelegate()),
                            channel.getOffsets(),
                            channel.getStateSize()));
        }
        return MERGES_CHANNELS
                ? ChannelStateHelper.mergeInputStateCollection(copies)
                : new StateObjectCollection<>(retyped(copies));
    }

    StateObjectCollection<OutputStateHandle> copyOutputChannels(OperatorSubtaskState subtask)
            throws IOException {
        List<ResultSubpartitionStateHandle> copies = new ArrayList<>();
        for (var channel : outputsOf(subtask)) {
            copies.add(
                    new ResultSubpartitionStateHandle(
                            channel.getSubtaskIndex(),
                            channel.getInfo(),
                            copyChannelFile(channel.getDelegate()),
                            channel.getOffsets(),
                            channel.getStateSize()));
        }
        return MERGES_CHANNELS
                ? ChannelStateHelper.mergeOutputStateCollection(copies)
                : new StateObjectCollection<>(retyped(copies));
    }

    private static Collection<InputChannelStateHandle> inputsOf(OperatorSubtaskState subtask) {
        return MERGES_CHANNELS
                ? ChannelStateHelper.extractUnmergedInputHandles(subtask)
                : retyped(subtask.getInputChannelState());
    }

    private static Collection<ResultSubpartitionStateHandle> outputsOf(
            OperatorSubtaskState subtask) {
        return MERGES_CHANNELS
                ? ChannelStateHelper.extractUnmergedOutputHandles(subtask)
                : retyped(subtask.getResultSubpartitionState());
    }

    @SuppressWarnings("unchecked")
    private static <T> Collection<T> retyped(Collection<?> handles) {
        return (Collection<T>) handles;
    }

    private StreamStateHandle copyChannelFile(StreamStateHandle file) throws IOException {
        if (!channelFiles.containsKey(file)) {
            channelFiles.put(file, copyFile(file));
        }
        return channelFiles.get(file);
    }

    /** As in a savepoint of the native format, no file is shared. */
    private KeyedStateHandle copyDatabase(IncrementalRemoteKeyedStateHandle handle)
            throws IOException {
        List<HandleAndLocalPath> files = new ArrayList<>();
        for (List<HandleAndLocalPath> part :
                List.of(handle.getSharedState(), handle.getPrivateState())) {
            for (HandleAndLocalPath file : part) {
                files.add(HandleAndLocalPath.of(copyFile(file.getHandle()), file.getLocalPath()));
            }
        }
        return new IncrementalRemoteKeyedStateHandle(
                handle.getBackendIdentifier(),
                handle.getKeyGroupRange(),
                handle.getCheckpointId(),
                List.of(),
                files,
                copyFile(handle.getMetaDataStateHandle()));
    }

    private StreamStateHandle copyFile(StreamStateHandle file) throws IOException {
        if (file.getStateSize() == 0) {
            return new ByteStreamStateHandle(UUID.randomUUID().toString(), new byte[0]);
        }
        try (InputStream in = file.openInputStream();
                CheckpointStateOutputStream out =
                        target.createCheckpointStateOutputStream(
                                CheckpointedStateScope.EXCLUSIVE)) {
            if (in.transferTo(out) < file.getStateSize()) {
                throw new IOException(file + " is truncated.");
            }
            return out.closeAndGetHandle();
        }
    }
}
