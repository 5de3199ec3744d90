package millrace.runtime.state;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import millrace.runtime.NativeLibrary;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.CheckpointProperties;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.CheckpointMetadataOutputStream;
import org.apache.flink.runtime.state.CheckpointStateOutputStream;
import org.apache.flink.runtime.state.CheckpointStorageLocationReference;
import org.apache.flink.runtime.state.CheckpointedStateScope;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupRangeOffsets;
import org.apache.flink.runtime.state.KeyGroupsSavepointStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.runtime.state.filesystem.FsCheckpointStorageLocation;

/**
 * Writes a checkpoint anew as a savepoint that shares no file with it. Millrace's keyed state
 * becomes canonical, and all else is copied. No operator runs, and no class of the job is loaded.
 *
 * <p>That includes an unaligned checkpoint's records in flight. They are rows in Flink's own form,
 * on channels that stock Flink numbers alike, and Flink restores them from any kind of snapshot.
 */
public final class CheckpointExport {
    /** What {@link #run} wrote. */
    public static final class Result {
        public final String savepoint;

        /** Stock operators whose keyed state is still in their backend's own format. */
        public final Set<String> copiedOperators;

        private Result(String savepoint, Set<String> copiedOperators) {
            this.savepoint = savepoint;
            this.copiedOperators = copiedOperators;
        }
    }

    private static final int INLINE_BYTES = 20 << 10;
    private static final int BUFFER_BYTES = 256 << 10;

    private final FsCheckpointStorageLocation target;
    private final HandleCopier copier;
    private final Set<String> copiedOperators = new LinkedHashSet<>();

    private CheckpointExport(FileSystem files, Path folder) {
        target =
                new FsCheckpointStorageLocation(
                        files,
                        folder,
                        folder,
                        folder,
                        CheckpointStorageLocationReference.getDefault(),
                        INLINE_BYTES,
                        BUFFER_BYTES);
        copier = new HandleCopier(target);
    }

    /**
     * @param checkpoint the folder of a checkpoint or savepoint, or its metadata file
     * @param directory must be empty or absent, and is left so by a failure
     */
    public static Result run(String checkpoint, String directory) throws IOException {
        if (NativeLibrary.failure().isPresent()) {
            throw new IOException("Cannot export: " + NativeLibrary.failure().get());
        }
        CheckpointMetadata metadata = load(checkpoint);
        Path folder = pathOf(directory);
        FileSystem files = folder.getFileSystem();
        boolean existed = files.exists(folder);
        if (existed && (!files.getFileStatus(folder).isDir() || !isEmpty(files, folder))) {
            throw new IOException(directory + " is not an empty folder.");
        }
        if (!existed && !files.mkdirs(folder)) {
            throw new IOException("Cannot create the folder " + directory + ".");
        }
        try {
            return new CheckpointExport(files, folder.makeQualified(files)).write(metadata);
        } catch (IOException | RuntimeException e) {
            for (FileStatus file : files.listStatus(folder)) {
                files.delete(file.getPath(), false);
            }
            if (!existed) {
                files.delete(folder, false);
            }
            throw e;
        }
    }

    private static boolean isEmpty(FileSystem files, Path folder) throws IOException {
        FileStatus[] content = files.listStatus(folder);
        return content != null && content.length == 0;
    }

    private static Path pathOf(String text) throws IOException {
        try {
            return new Path(text);
        } catch (IllegalArgumentException e) {
            throw new IOException("'" + text + "' is not a path.", e);
        }
    }

    private static CheckpointMetadata load(String checkpoint) throws IOException {
        Path path = pathOf(checkpoint);
        CompletedCheckpointStorageLocation source =
                AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(
                        path.makeQualified(path.getFileSystem()).toString());
        try (DataInputStream in =
                new DataInputStream(source.getMetadataHandle().openInputStream())) {
            return Checkpoints.loadCheckpointMetadata(
                    in, CheckpointExport.class.getClassLoader(), source.getExternalPointer());
        } catch (IOException | RuntimeException e) {
            String cause = e instanceof EOFException ? "It is truncated." : e.getMessage();
            throw new IOException("Cannot read the metadata of " + checkpoint + ". " + cause, e);
        }
    }

    private Result write(CheckpointMetadata checkpoint) throws IOException {
        List<OperatorState> operators = new ArrayList<>();
        for (OperatorState operator : checkpoint.getOperatorStates()) {
            OperatorState copy = operator.copyAndDiscardInFlightData();
            // That leaves out the coordinator's state, such as the splits a source has handed out.
            if (operator.getCoordinatorState() != null) {
                copy.setCoordinatorState(operator.getCoordinatorState());
            }
            for (Map.Entry<Integer, OperatorSubtaskState> subtask :
                    operator.getSubtaskStates().entrySet()) {
                try {
                    copy.putState(subtask.getKey(), convert(subtask.getValue(), operator));
                } catch (IOException e) {
                    throw new IOException(
                            "Cannot export " + nameOf(operator) + ". " + e.getMessage(), e);
                }
            }
            operators.add(copy);
        }
        try (CheckpointMetadataOutputStream out = target.createMetadataOutputStream()) {
            Checkpoints.storeCheckpointMetadata(
                    new CheckpointMetadata(
                            checkpoint.getCheckpointId(),
                            operators,
                            checkpoint.getMasterStates(),
                            CheckpointProperties.forSavepoint(
                                    false, SavepointFormatType.CANONICAL)),
                    out);
            return new Result(
                    out.closeAndFinalizeCheckpoint().getExternalPointer(), copiedOperators);
        }
    }

    private OperatorSubtaskState convert(OperatorSubtaskState subtask, OperatorState operator)
            throws IOException {
        if (subtask.isFinished()) {
            return subtask;
        }
        StateObjectCollection<KeyedStateHandle> keyed = new StateObjectCollection<>();
        for (KeyedStateHandle handle : subtask.getManagedKeyedState()) {
            try {
                keyed.add(convert(handle, operator));
            } catch (IOException e) {
                throw new IOException(SnapshotMarker.nameOf(handle) + ": " + e.getMessage(), e);
            }
        }
        StateObjectCollection<KeyedStateHandle> raw = new StateObjectCollection<>();
        for (KeyedStateHandle handle : subtask.getRawKeyedState()) {
            raw.add(copier.copy(handle));
        }
        return OperatorSubtaskState.builder()
                .setManagedKeyedState(keyed)
                .setRawKeyedState(raw)
                .setManagedOperatorState(copier.copy(subtask.getManagedOperatorState()))
                .setRawOperatorState(copier.copy(subtask.getRawOperatorState()))
                .setInputChannelState(copier.copyInputChannels(subtask))
                .setResultSubpartitionState(copier.copyOutputChannels(subtask))
                .build();
    }

    private KeyedStateHandle convert(KeyedStateHandle handle, OperatorState operator)
            throws IOException {
        if (!SnapshotMarker.marks(handle)) {
            if (!(handle instanceof KeyGroupsSavepointStateHandle)) {
                copiedOperators.add(nameOf(operator));
            }
            return copier.copy(handle);
        }
        if (handle instanceof KeyGroupsStateHandle) {
            try (SectionFile file = new SectionFile((KeyGroupsStateHandle) handle)) {
                return writeCanonical(file.readHeader(), file, handle, operator);
            }
        }
        java.nio.file.Path folder =
                java.nio.file.Path.of(
                        System.getProperty("java.io.tmpdir"), "millrace-" + UUID.randomUUID());
        try (IncrementalSections sections =
                new IncrementalSections(
                        (IncrementalKeyedStateHandle) handle, folder, new CloseableRegistry())) {
            return writeCanonical(sections.header, sections, handle, operator);
        }
    }

    private KeyedStateHandle writeCanonical(
            SnapshotHeader header,
            Sections sections,
            KeyedStateHandle handle,
            OperatorState operator)
            throws IOException {
        SnapshotScope scope =
                new SnapshotScope(header, handle.getKeyGroupRange(), operator.getMaxParallelism());
        try (CheckpointStateOutputStream out =
                target.createCheckpointStateOutputStream(CheckpointedStateScope.EXCLUSIVE)) {
            KeyGroupRangeOffsets offsets = CanonicalFile.write(scope, sections, out);
            return new KeyGroupsSavepointStateHandle(offsets, out.closeAndGetHandle());
        }
    }

    private static String nameOf(OperatorState operator) {
        Optional<String> name =
                FlinkLine.V1_20.isRunning() ? Optional.empty() : operator.getOperatorName();
        return name.orElse("the operator " + operator.getOperatorID());
    }
}
