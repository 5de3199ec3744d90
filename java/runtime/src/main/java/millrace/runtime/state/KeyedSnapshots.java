package millrace.runtime.state;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableFuture;
import millrace.runtime.StateBackends;
import millrace.runtime.lines.Checkpointing;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.PrioritizedOperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.checkpoint.SnapshotType;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.DoneFuture;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.util.function.ThrowingRunnable;

/**
 * Moves a native state store to and from Flink's checkpoint storage. It chooses how each incoming
 * handle is read, and in which format each snapshot is written (docs/checkpoint-format.md). Flink
 * splits and assigns the handles by key group when a job rescales.
 */
public final class KeyedSnapshots implements Closeable {
    private final long store;
    private final SnapshotScope scope;
    private final StockImport stockImport;
    private final CloseableRegistry cancelables;
    private final StateStorage storage;
    private final LocalRecovery localRecovery;
    private final Optional<RocksBackend> rocksDb;
    private final Map<Long, Future<?>> uploads = new HashMap<>();

    /** The store's tables are declared. */
    public KeyedSnapshots(
            StateStorage storage,
            KeyGroupRange range,
            StateTypes types,
            AbstractStreamOperator<?> host)
            throws IOException {
        this.storage = storage;
        store = storage.store;
        int maxParallelism =
                host.getRuntimeContext().getTaskInfo().getMaxNumberOfParallelSubtasks();
        byte[] manifest = NativeMirror.describe(store);
        List<FlinkState> states = FlinkState.listedIn(manifest, types);
        boolean compression = host.getExecutionConfig().isUseSnapshotCompression();
        scope =
                new SnapshotScope(
                        SnapshotHeader.of(manifest, types, states, compression),
                        range,
                        maxParallelism);
        stockImport =
                new StockImport(
                        store, new NativeMirror(manifest, maxParallelism), types, states, host);
        cancelables = host.getContainingTask().getCancelables();
        localRecovery = new LocalRecovery(host);
        rocksDb =
                StateBackends.isRocksDb(storage.config)
                        ? Optional.of(new RocksBackend(storage, scope, localRecovery, cancelables))
                        : Optional.empty();
    }

    /** Adds this subtask's key groups to the store. After a failure it must be destroyed. */
    public void restore(PrioritizedOperatorSubtaskState state) throws IOException {
        List<KeyedStateHandle> ours = new ArrayList<>();
        List<KeyedStateHandle> ofStockFlink = new ArrayList<>();
        Optional<LocalSnapshot> copy =
                localRecovery.tryCopy(LocalSnapshot.class, LocalSnapshot::verified);
        for (KeyedStateHandle handle :
                copy.isPresent() ? List.of(copy.get()) : state.getJobManagerManagedKeyedState()) {
            if (handle != null) {
                naming(
                        handle,
                        () -> (SnapshotMarker.marks(handle) ? ours : ofStockFlink).add(handle));
            }
        }
        if (rocksDb.isPresent()) {
            Optional<IncrementalKeyedStateHandle> base = rocksDb.get().chooseBase(ours);
            if (base.isPresent()) {
                naming(base.get(), () -> rocksDb.get().startFrom(base.get()));
                ours.removeIf(handle -> handle == base.get());
            } else {
                rocksDb.get().startEmpty();
            }
        }
        for (KeyedStateHandle handle : ours) {
            naming(handle, () -> restoreSections(handle));
        }
        stockImport.restore(ofStockFlink, state.getJobManagerRawKeyedState(), scope.range);
    }

    /**
     * Takes a snapshot, on the task's thread. The result uploads it, and may outlive the store. It
     * must be run or cancelled, or the task's cancelables closed, to free the snapshot.
     */
    public RunnableFuture<SnapshotResult<KeyedStateHandle>> snapshot(
            long id, CheckpointOptions options, CheckpointStreamFactory streams)
            throws IOException {
        var upload = take(id, options.getCheckpointType(), streams);
        uploads.values().removeIf(Future::isDone);
        uploads.put(id, upload);
        return upload;
    }

    private RunnableFuture<SnapshotResult<KeyedStateHandle>> take(
            long id, SnapshotType type, CheckpointStreamFactory streams) throws IOException {
        if (rocksDb.isPresent() && rocksDb.get().takesIncrementally(type)) {
            return rocksDb.get().snapshot(id, type, streams);
        }
        long snapshot = NativeSnapshots.take(store);
        if (snapshot == 0) {
            return DoneFuture.of(SnapshotResult.empty());
        }
        SnapshotUpload.Format format =
                isCanonical(type)
                        ? SnapshotUpload.Format.CANONICAL
                        : SnapshotUpload.Format.MILLRACE;
        return new SnapshotUpload(
                        snapshot, scope, format, () -> localRecovery.open(id, type, streams))
                .toAsyncSnapshotFutureTask(cancelables);
    }

    public void onCompleted(long checkpoint) {
        rocksDb.ifPresent(backend -> backend.sharedFiles.confirm(checkpoint));
    }

    /**
     * Flink cancels an upload on the one thread that runs them all. So behind an upload that hangs,
     * the snapshots of expired checkpoints would pile up in native memory.
     */
    public void onAborted(long checkpoint) {
        Future<?> upload = uploads.remove(checkpoint);
        if (upload != null && !upload.isDone()) {
            CompletableFuture.runAsync(() -> upload.cancel(true)); // Closing a stream may block.
        }
        rocksDb.ifPresent(backend -> backend.sharedFiles.abort(checkpoint));
    }

    @Override
    public void close() throws IOException {
        if (rocksDb.isPresent()) {
            rocksDb.get().close();
        }
    }

    private static boolean isCanonical(SnapshotType type) {
        return type.isSavepoint()
                && ((SavepointType) type).getFormatType() == SavepointFormatType.CANONICAL;
    }

    private void restoreSections(KeyedStateHandle handle) throws IOException {
        if (handle instanceof KeyGroupsStateHandle) {
            try (SectionFile file = new SectionFile((KeyGroupsStateHandle) handle);
                    Closeable onCancel = Checkpointing.closeOnCancel(cancelables, file)) {
                file.readHeader();
                addKeyGroups(handle, file);
            }
            return;
        }
        Path parent =
                rocksDb.map(backend -> backend.localDirectory).orElseGet(storage::workingDirectory);
        try (IncrementalSections sections =
                new IncrementalSections(
                        (IncrementalKeyedStateHandle) handle,
                        storage.newFolderIn(parent),
                        cancelables)) {
            addKeyGroups(handle, sections);
        }
    }

    private void addKeyGroups(KeyedStateHandle handle, Sections sections) throws IOException {
        for (int keyGroup : handle.getKeyGroupRange().getIntersection(scope.range)) {
            new NativeSnapshots.Source(sections.open(keyGroup)).restoreInto(store, keyGroup);
        }
    }

    private static void naming(KeyedStateHandle handle, ThrowingRunnable<IOException> step)
            throws IOException {
        try {
            step.run();
        } catch (IOException e) {
            throw new IOException(
                    "Cannot restore " + SnapshotMarker.nameOf(handle) + ". " + e.getMessage(), e);
        }
    }
}
