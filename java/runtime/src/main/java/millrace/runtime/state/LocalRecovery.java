package millrace.runtime.state;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.flink.runtime.checkpoint.PrioritizedOperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.SnapshotType;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.CheckpointStreamWithResultProvider;
import org.apache.flink.runtime.state.CheckpointedStateScope;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.LocalRecoveryConfig;
import org.apache.flink.runtime.state.LocalSnapshotDirectoryProvider;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.util.function.FunctionWithException;
import org.slf4j.LoggerFactory;

/** The second copy of each checkpoint that a TaskManager keeps, if local recovery is on. */
final class LocalRecovery {
    private final Optional<LocalSnapshotDirectoryProvider> directories;
    private final Optional<KeyedStateHandle> restorable;

    LocalRecovery(AbstractStreamOperator<?> host) {
        var states = host.getContainingTask().getEnvironment().getTaskStateManager();
        LocalRecoveryConfig config = states.createLocalRecoveryConfig();
        directories =
                config.getLocalStateDirectoryProvider()
                        .filter(any -> config.isLocalBackupEnabled());
        PrioritizedOperatorSubtaskState state =
                states.prioritizedOperatorState(host.getOperatorID());
        // The JobManager's handles come last.
        List<StateObjectCollection<KeyedStateHandle>> choices =
                state.getPrioritizedManagedKeyedState();
        restorable =
                choices.size() > 1 && choices.get(0).size() == 1
                        ? choices.get(0).stream().findFirst()
                        : Optional.empty();
    }

    /** What {@code check} makes of the restored checkpoint's copy, if there is a usable one. */
    <H, R> Optional<R> tryCopy(Class<H> kind, FunctionWithException<H, R, IOException> check) {
        if (restorable.filter(kind::isInstance).isEmpty()) {
            return Optional.empty();
        }
        try {
            return Optional.of(check.apply(kind.cast(restorable.get())));
        } catch (IOException e) {
            LoggerFactory.getLogger(LocalRecovery.class)
                    .warn("The checkpoint's local copy is unusable, so it is downloaded.", e);
            return Optional.empty();
        }
    }

    /** Where the copy of a checkpoint belongs. Flink deletes it with the checkpoint. */
    Optional<Path> directoryOf(long checkpoint) throws IOException {
        if (directories.isEmpty()) {
            return Optional.empty();
        }
        Path directory = directories.get().subtaskSpecificCheckpointDirectory(checkpoint).toPath();
        return Optional.of(Files.createDirectories(directory));
    }

    /** A file of this snapshot alone, and its copy. Flink keeps none of a savepoint. */
    CheckpointStreamWithResultProvider open(
            long checkpoint, SnapshotType type, CheckpointStreamFactory streams)
            throws IOException {
        CheckpointedStateScope scope = CheckpointedStateScope.EXCLUSIVE;
        return directories.isEmpty() || type.isSavepoint()
                ? CheckpointStreamWithResultProvider.createSimpleStream(scope, streams)
                : CheckpointStreamWithResultProvider.createDuplicatingStream(
                        checkpoint, scope, streams, directories.get());
    }
}
