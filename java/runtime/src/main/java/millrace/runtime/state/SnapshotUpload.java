package millrace.runtime.state;

import java.io.IOException;
import org.apache.flink.runtime.state.AsyncSnapshotCallable;
import org.apache.flink.runtime.state.CheckpointStateOutputStream;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.CheckpointedStateScope;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeOffsets;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SnapshotResult;

/**
 * Writes a native snapshot to one file, and owns it. Flink calls {@link #cleanupProvidedResources}
 * exactly once and never during the upload, whether that ran, failed or was cancelled first.
 */
final class SnapshotUpload extends AsyncSnapshotCallable<SnapshotResult<KeyedStateHandle>> {

    private static final int BUFFER_SIZE = 256 << 10;

    private final long snapshot;
    private final KeyGroupRange range;
    private final CheckpointStreamFactory streams;

    SnapshotUpload(long snapshot, KeyGroupRange range, CheckpointStreamFactory streams) {
        this.snapshot = snapshot;
        this.range = range;
        this.streams = streams;
    }

    @Override
    protected SnapshotResult<KeyedStateHandle> callInternal() throws IOException {
        CheckpointStateOutputStream out =
                streams.createCheckpointStateOutputStream(CheckpointedStateScope.EXCLUSIVE);
        // Closing the stream, as a failure or a cancellation does, deletes the file.
        snapshotCloseableRegistry.registerCloseable(out);
        SnapshotMarker.write(out);
        KeyGroupRangeOffsets offsets = new KeyGroupRangeOffsets(range);
        byte[] buffer = new byte[BUFFER_SIZE];
        for (int keyGroup : range) {
            offsets.setKeyGroupOffset(keyGroup, out.getPos());
            int size;
            do {
                failIf(snapshotCloseableRegistry.isClosed());
                size = NativeSnapshots.read(snapshot, keyGroup, buffer);
                out.write(buffer, 0, size);
            } while (size == buffer.length);
        }
        failIf(!snapshotCloseableRegistry.unregisterCloseable(out));
        return SnapshotResult.of(new KeyGroupsStateHandle(offsets, out.closeAndGetHandle()));
    }

    @Override
    protected void cleanupProvidedResources() {
        NativeSnapshots.free(snapshot);
    }

    private static void failIf(boolean cancelled) throws IOException {
        if (cancelled) {
            throw new IOException("The checkpoint was cancelled.");
        }
    }
}
