package millrace.runtime.state;

import java.io.IOException;
import java.util.Collection;
import java.util.concurrent.RunnableFuture;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.DoneFuture;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SnapshotResult;

/**
 * Moves a native state store to and from Flink's checkpoint storage, in the format of
 * docs/checkpoint-format.md. Flink splits and assigns the handles by key group when a job rescales.
 */
public final class KeyedSnapshots {

    private KeyedSnapshots() {}

    /**
     * Adds the key groups of {@code range} from the handles to a store whose tables are declared.
     * After a failure the store must be destroyed.
     */
    public static void restore(
            long storeHandle,
            Collection<KeyedStateHandle> handles,
            KeyGroupRange range,
            CloseableRegistry cancelables)
            throws IOException {
        for (KeyedStateHandle handle : handles) {
            if (handle == null) {
                continue;
            }
            if (!(handle instanceof KeyGroupsStateHandle)) {
                throw writtenByStockFlink();
            }
            restoreFile(storeHandle, (KeyGroupsStateHandle) handle, range, cancelables);
        }
    }

    /**
     * Takes a snapshot, on the task's thread. The result uploads it, and may outlive the store. It
     * must be run or cancelled, or {@code cancelables} closed, to free the snapshot.
     */
    public static RunnableFuture<SnapshotResult<KeyedStateHandle>> snapshot(
            long storeHandle,
            KeyGroupRange range,
            CheckpointStreamFactory streams,
            CloseableRegistry cancelables)
            throws IOException {
        long snapshot = NativeSnapshots.take(storeHandle);
        if (snapshot == 0) {
            return DoneFuture.of(SnapshotResult.empty());
        }
        return new SnapshotUpload(snapshot, range, streams).toAsyncSnapshotFutureTask(cancelables);
    }

    private static void restoreFile(
            long store,
            KeyGroupsStateHandle handle,
            KeyGroupRange range,
            CloseableRegistry cancelables)
            throws IOException {
        FSDataInputStream in = handle.openInputStream();
        cancelables.registerCloseable(in);
        try {
            if (!SnapshotMarker.read(in)) {
                throw writtenByStockFlink();
            }
            NativeSnapshots.Source source = new NativeSnapshots.Source(in);
            for (int keyGroup : handle.getKeyGroupRange().getIntersection(range)) {
                in.seek(handle.getOffsetForKeyGroup(keyGroup));
                source.restoreInto(store, keyGroup);
            }
        } catch (IOException e) {
            throw new IOException(
                    "Cannot restore " + handle.getDelegateStateHandle() + ". " + e.getMessage(), e);
        } finally {
            if (cancelables.unregisterCloseable(in)) {
                in.close();
            }
        }
    }

    /** A restart would not help, and would keep the message from the client. */
    private static SuppressRestartsException writtenByStockFlink() {
        return new SuppressRestartsException(
                new IOException(
                        "This operator's state was written by stock Flink, and Millrace cannot read"
                                + " it. Set millrace.enabled=false for this job."));
    }
}
