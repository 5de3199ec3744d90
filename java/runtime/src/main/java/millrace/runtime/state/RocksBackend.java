package millrace.runtime.state;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.RunnableFuture;
import millrace.runtime.lines.FlinkRocksDb;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.SnapshotType;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.function.FunctionWithException;

/**
 * What state.backend.type=rocksdb adds to a store: a tier from the start, which may be an
 * incremental checkpoint, and incremental checkpoints of that tier.
 */
final class RocksBackend implements Closeable {
    final SnapshotScope scope;
    final LocalRecovery localRecovery;
    final SharedFiles sharedFiles = new SharedFiles();
    final FlinkRocksDb.Transfers transfers;
    final Path localDirectory;
    final UUID id = UUID.randomUUID();

    private final StateStorage storage;
    private final RocksSettings settings;
    private final CloseableRegistry cancelables;
    private RocksTier tier;

    RocksBackend(
            StateStorage storage,
            SnapshotScope scope,
            LocalRecovery localRecovery,
            CloseableRegistry cancelables)
            throws IOException {
        this.storage = storage;
        this.scope = scope;
        this.localRecovery = localRecovery;
        this.cancelables = cancelables;
        settings =
                new RocksSettings(
                        storage.config,
                        storage.environment.getUserCodeClassLoader().asClassLoader());
        localDirectory = settings.chooseLocalDirectory(storage.workingDirectory());
        transfers =
                settings.flink.transfers(storage.environment.getIOManager().getExecutorService());
    }

    /** Of our handles, the one to take over as the tier: it has the most of our key groups. */
    Optional<IncrementalKeyedStateHandle> chooseBase(List<KeyedStateHandle> handles) {
        return handles.stream()
                .filter(IncrementalKeyedStateHandle.class::isInstance)
                .map(IncrementalKeyedStateHandle.class::cast)
                .max(Comparator.comparingInt(handle -> ownPartOf(handle).getNumberOfKeyGroups()));
    }

    void startEmpty() throws IOException {
        open(storage.newFolderIn(localDirectory));
        NativeStorage.useTier(storage.store, tier.handle());
    }

    void startFrom(IncrementalKeyedStateHandle base) throws IOException {
        Path folder = storage.newFolderIn(localDirectory);
        TierFiles files = fetch(base, folder);
        open(folder);
        if (base.getKeyGroupRange().equals(scope.range)) {
            sharedFiles.add(base.getCheckpointId(), base.getSharedStateHandles(), files);
            sharedFiles.confirm(base.getCheckpointId());
        } else {
            tier.keep(ownPartOf(base));
        }
        NativeStorage.useTier(storage.store, tier.handle());
    }

    /** A savepoint must stand alone, and gains nothing from being made of RocksDB's files. */
    boolean takesIncrementally(SnapshotType type) {
        return settings.isIncremental && !type.isSavepoint();
    }

    RunnableFuture<SnapshotResult<KeyedStateHandle>> snapshot(
            long checkpoint, SnapshotType type, CheckpointStreamFactory streams)
            throws IOException {
        NativeStorage.writeBack(storage.store);
        Path folder =
                storage.newFolderIn(localRecovery.directoryOf(checkpoint).orElse(localDirectory));
        try {
            tier.checkpoint(folder);
            return new IncrementalUpload(this, checkpoint, type, folder, streams)
                    .toAsyncSnapshotFutureTask(cancelables);
        } catch (IOException e) {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        transfers.close();
    }

    private KeyGroupRange ownPartOf(KeyedStateHandle handle) {
        return handle.getKeyGroupRange().getIntersection(scope.range);
    }

    private TierFiles fetch(IncrementalKeyedStateHandle base, Path folder) throws IOException {
        FunctionWithException<IncrementalKeyedStateHandle, TierFiles, IOException> fetch =
                handle -> TierDownload.fetch(handle, folder, transfers, cancelables);
        Optional<TierFiles> local = localRecovery.tryCopy(IncrementalKeyedStateHandle.class, fetch);
        return local.isPresent() ? local.get() : fetch.apply(base);
    }

    private void open(Path folder) throws IOException {
        try {
            tier =
                    storage.openTier(
                            folder, settings.database.toString(), settings.table.toString());
        } catch (IOException e) {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
            throw e;
        }
    }
}
