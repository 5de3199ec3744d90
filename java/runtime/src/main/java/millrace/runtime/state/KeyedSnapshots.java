package millrace.runtime.state;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RunnableFuture;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.PrioritizedOperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.checkpoint.SnapshotType;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.DoneFuture;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/**
 * Moves a native state store to and from Flink's checkpoint storage. It chooses how each incoming
 * handle is read, and in which format each snapshot is written (docs/checkpoint-format.md). Flink
 * splits and assigns the handles by key group when a job rescales.
 */
public final class KeyedSnapshots {
    private final long store;
    private final SnapshotScope scope;
    private final StockImport stockImport;
    private final CloseableRegistry cancelables;

    /** The store's tables are declared. */
    public KeyedSnapshots(
            long store, KeyGroupRange range, StateTypes types, AbstractStreamOperator<?> host)
            throws IOException {
        this.store = store;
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
    }

    /** Adds this subtask's key groups to the store. After a failure it must be destroyed. */
    public void restore(PrioritizedOperatorSubtaskState state) throws IOException {
        List<KeyedStateHandle> ofStockFlink = new ArrayList<>();
        for (KeyedStateHandle handle : state.getJobManagerManagedKeyedState()) {
            if (handle == null) {
                continue;
            }
            try {
                if (!SnapshotMarker.marks(handle)) {
                    ofStockFlink.add(handle);
                } else if (handle instanceof KeyGroupsStateHandle) {
                    restoreFile((KeyGroupsStateHandle) handle);
                } else {
                    throw new IOException("This jar does not know that kind of snapshot.");
                }
            } catch (IOException e) {
                throw new IOException(
                        "Cannot restore " + SnapshotMarker.nameOf(handle) + ". " + e.getMessage(),
                        e);
            }
        }
        stockImport.restore(ofStockFlink, state.getJobManagerRawKeyedState(), scope.range);
    }

    /**
     * Takes a snapshot, on the task's thread. The result uploads it, and may outlive the store. It
     * must be run or cancelled, or the task's cancelables closed, to free the snapshot.
     */
    public RunnableFuture<SnapshotResult<KeyedStateHandle>> snapshot(
            CheckpointOptions options, CheckpointStreamFactory streams) throws IOException {
        if (isCanonical(options.getCheckpointType())) {
            return upload(SnapshotUpload.Format.CANONICAL, streams);
        }
        return upload(SnapshotUpload.Format.MILLRACE, streams);
    }

    private static boolean isCanonical(SnapshotType type) {
        return type.isSavepoint()
                && ((SavepointType) type).getFormatType() == SavepointFormatType.CANONICAL;
    }

    private RunnableFuture<SnapshotResult<KeyedStateHandle>> upload(
            SnapshotUpload.Format format, CheckpointStreamFactory streams) throws IOException {
        long snapshot = NativeSnapshots.take(store);
        if (snapshot == 0) {
            return DoneFuture.of(SnapshotResult.empty());
        }
        return new SnapshotUpload(snapshot, scope, format, streams)
                .toAsyncSnapshotFutureTask(cancelables);
    }

    private void restoreFile(KeyGroupsStateHandle handle) throws IOException {
        try (SectionFile file = new SectionFile(handle);
                Closeable onCancel = cancelables.registerCloseableTemporarily(file)) {
            file.readHeader();
            for (int keyGroup : handle.getKeyGroupRange().getIntersection(scope.range)) {
                new NativeSnapshots.Source(file.open(keyGroup)).restoreInto(store, keyGroup);
            }
        }
    }
}
