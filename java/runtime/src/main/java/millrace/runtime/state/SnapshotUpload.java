package millrace.runtime.state;

import java.io.IOException;
import org.apache.flink.runtime.state.AsyncSnapshotCallable;
import org.apache.flink.runtime.state.CheckpointStateOutputStream;
import org.apache.flink.runtime.state.CheckpointStreamWithResultProvider;
import org.apache.flink.runtime.state.KeyGroupRangeOffsets;
import org.apache.flink.runtime.state.KeyGroupsSavepointStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.util.function.SupplierWithException;

/**
 * Writes a native snapshot to one file, and owns it. Flink calls {@link #cleanupProvidedResources}
 * exactly once and never during the upload, whether that ran, failed or was cancelled first.
 */
final class SnapshotUpload extends AsyncSnapshotCallable<SnapshotResult<KeyedStateHandle>> {

    enum Format {
        MILLRACE,
        CANONICAL
    }

    private final long snapshot;
    private final SnapshotScope scope;
    private final Format format;
    private final SupplierWithException<CheckpointStreamWithResultProvider, IOException> openFile;

    SnapshotUpload(
            long snapshot,
            SnapshotScope scope,
            Format format,
            SupplierWithException<CheckpointStreamWithResultProvider, IOException> openFile) {
        this.snapshot = snapshot;
        this.scope = scope;
        this.format = format;
        this.openFile = openFile;
    }

    @Override
    protected SnapshotResult<KeyedStateHandle> callInternal() throws IOException {
        CheckpointStreamWithResultProvider file = openFile.get();
        CheckpointStateOutputStream out = file.getCheckpointOutputStream();
        // Closing the stream, as a failure or a cancellation does, deletes the file.
        snapshotCloseableRegistry.registerCloseable(out);
        LiveSections sections = new LiveSections(snapshot, snapshotCloseableRegistry);
        KeyGroupRangeOffsets offsets =
                format == Format.CANONICAL
                        ? CanonicalFile.write(scope, sections, out)
                        : writeSections(sections, out);
        if (!snapshotCloseableRegistry.unregisterCloseable(out)) {
            throw LiveSections.cancelled();
        }
        SnapshotResult<StreamStateHandle> copies = file.closeAndFinalizeCheckpointStreamResult();
        KeyedStateHandle remote =
                format == Format.CANONICAL
                        ? new KeyGroupsSavepointStateHandle(
                                offsets, copies.getJobManagerOwnedSnapshot())
                        : new KeyGroupsStateHandle(offsets, copies.getJobManagerOwnedSnapshot());
        return copies.getTaskLocalSnapshot() == null
                ? SnapshotResult.of(remote)
                : SnapshotResult.withLocalState(
                        remote, new LocalSnapshot(offsets, copies.getTaskLocalSnapshot()));
    }

    private KeyGroupRangeOffsets writeSections(
            LiveSections sections, CheckpointStateOutputStream out) throws IOException {
        scope.header.write(out);
        KeyGroupRangeOffsets offsets = new KeyGroupRangeOffsets(scope.range);
        for (int keyGroup : scope.range) {
            offsets.setKeyGroupOffset(keyGroup, out.getPos());
            sections.open(keyGroup).transferTo(out);
        }
        return offsets;
    }

    @Override
    protected void cleanupProvidedResources() {
        NativeSnapshots.free(snapshot);
    }
}
