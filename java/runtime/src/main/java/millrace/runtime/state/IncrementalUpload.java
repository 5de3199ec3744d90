package millrace.runtime.state;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.SnapshotType;
import org.apache.flink.runtime.state.AsyncSnapshotCallable;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.CheckpointStreamWithResultProvider;
import org.apache.flink.runtime.state.DirectoryStateHandle;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle.HandleAndLocalPath;
import org.apache.flink.runtime.state.IncrementalLocalKeyedStateHandle;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.runtime.state.StateUtil;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.util.FileUtils;

/**
 * Uploads what is new in a checkpoint of the tier. It owns the checkpoint's local folder, until
 * that becomes Flink's copy for local recovery. Flink counterpart:
 * RocksIncrementalSnapshotStrategy.
 */
final class IncrementalUpload extends AsyncSnapshotCallable<SnapshotResult<KeyedStateHandle>> {
    private final RocksBackend backend;
    private final long checkpoint;
    private final SnapshotType type;
    private final Path folder;
    private final CheckpointStreamFactory streams;
    private final List<Path> files;
    private final Map<String, SharedFiles.Copy> reused;

    /** Closing it deletes what was uploaded. */
    private final CloseableRegistry undo = new CloseableRegistry();

    private boolean folderIsFlinks;

    /** Runs on the task's thread. */
    IncrementalUpload(
            RocksBackend backend,
            long checkpoint,
            SnapshotType type,
            Path folder,
            CheckpointStreamFactory streams)
            throws IOException {
        this.backend = backend;
        this.checkpoint = checkpoint;
        this.type = type;
        this.folder = folder;
        this.streams = streams;
        files = List.of(FileUtils.listDirectory(folder));
        // After a restore under NO_CLAIM, Flink asks for checkpoints that refer to no earlier one.
        boolean backward =
                type.getSharingFilesStrategy()
                        == SnapshotType.SharingFilesStrategy.FORWARD_BACKWARD;
        reused =
                backend.sharedFiles.begin(
                        checkpoint, files, copy -> backward && streams.couldReuseStateHandle(copy));
    }

    @Override
    protected SnapshotResult<KeyedStateHandle> callInternal() throws Exception {
        try {
            return upload();
        } catch (Exception e) {
            undo.close();
            throw e;
        }
    }

    @Override
    protected void cleanupProvidedResources() {
        if (!folderIsFlinks) {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
        }
    }

    private SnapshotResult<KeyedStateHandle> upload() throws Exception {
        SnapshotScope scope = backend.scope;
        TierFiles listed = new TierFiles(scope.header, scope.maxParallelism);
        List<HandleAndLocalPath> shared = new ArrayList<>();
        List<Path> fresh = new ArrayList<>();
        for (Path file : files) {
            String name = file.getFileName().toString();
            SharedFiles.Copy copy = reused.get(name);
            if (copy == null) {
                fresh.add(file);
                listed.byName.put(name, Fingerprint.of(file));
            } else {
                shared.add(HandleAndLocalPath.of(copy.placeholder, name));
                listed.byName.put(name, copy.fingerprint);
            }
        }

        SnapshotResult<StreamStateHandle> metadata = writeMetadata(listed);
        long uploaded = metadata.getStateSize();
        List<HandleAndLocalPath> own = new ArrayList<>();
        for (HandleAndLocalPath handle :
                backend.transfers.upload(fresh, streams, snapshotCloseableRegistry, undo)) {
            (TierFiles.isImmutable(Path.of(handle.getLocalPath())) ? shared : own).add(handle);
            uploaded += handle.getStateSize();
        }
        streams.reusePreviousStateHandle(
                reused.values().stream()
                        .map(copy -> copy.placeholder)
                        .collect(Collectors.toList()));
        backend.sharedFiles.add(checkpoint, shared, listed);

        KeyedStateHandle remote =
                new IncrementalRemoteKeyedStateHandle(
                        backend.id,
                        scope.range,
                        checkpoint,
                        shared,
                        own,
                        metadata.getJobManagerOwnedSnapshot(),
                        uploaded);
        if (metadata.getTaskLocalSnapshot() == null) {
            return SnapshotResult.of(remote);
        }
        folderIsFlinks = true;
        return SnapshotResult.withLocalState(
                remote,
                new IncrementalLocalKeyedStateHandle(
                        backend.id,
                        checkpoint,
                        DirectoryStateHandle.forPathWithSize(folder),
                        scope.range,
                        metadata.getTaskLocalSnapshot(),
                        shared));
    }

    private SnapshotResult<StreamStateHandle> writeMetadata(TierFiles listed) throws IOException {
        CheckpointStreamWithResultProvider out =
                backend.localRecovery.open(checkpoint, type, streams);
        snapshotCloseableRegistry.registerCloseable(out);
        listed.write(out.getCheckpointOutputStream());
        if (!snapshotCloseableRegistry.unregisterCloseable(out)) {
            throw LiveSections.cancelled();
        }
        SnapshotResult<StreamStateHandle> metadata = out.closeAndFinalizeCheckpointStreamResult();
        undo.registerCloseable(() -> StateUtil.discardStateObjectQuietly(metadata));
        return metadata;
    }
}
