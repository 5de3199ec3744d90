package millrace.runtime.state;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import millrace.runtime.lines.FlinkRocksDb;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.util.FileUtils;

/** Reads an incremental checkpoint as if it were a full one. It needs no operator. */
final class IncrementalSections implements Sections, Closeable {
    /** One pass in order caches next to nothing. */
    private static final long MEMORY = 4 << 20;

    final SnapshotHeader header;

    private final long snapshot;
    private final LiveSections sections;

    /** Keeps the checkpoint's files in {@code folder}, which must not exist, until it is closed. */
    IncrementalSections(
            IncrementalKeyedStateHandle handle, Path folder, CloseableRegistry cancelables)
            throws IOException {
        TierFiles files;
        try (FlinkRocksDb.Transfers transfers = FlinkRocksDb.defaultTransfers()) {
            files = TierDownload.fetch(handle, folder, transfers, cancelables);
        }
        header = files.header;
        KeyGroupRange range = handle.getKeyGroupRange();
        try (SlotMemory memory = new SlotMemory(MEMORY);
                RocksTier tier =
                        new RocksTier(folder, "disable_auto_compactions=true", "", memory)) {
            snapshot =
                    NativeStorage.snapshotOfTier(
                            tier.handle(),
                            range.getStartKeyGroup(),
                            range.getEndKeyGroup(),
                            files.maxParallelism);
        } catch (IOException e) {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
            throw e;
        }
        sections = new LiveSections(snapshot, cancelables);
    }

    @Override
    public InputStream open(int keyGroup) throws IOException {
        return sections.open(keyGroup);
    }

    @Override
    public void close() {
        NativeSnapshots.free(snapshot);
    }
}
