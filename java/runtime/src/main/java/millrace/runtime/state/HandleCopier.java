package millrace.runtime.state;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.state.CheckpointStateOutputStream;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.CheckpointedStateScope;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle.HandleAndLocalPath;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupsSavepointStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.OperatorStreamStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;

/** Copies Flink's own state into a savepoint, byte for byte. */
final class HandleCopier {
    private final CheckpointStreamFactory target;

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
