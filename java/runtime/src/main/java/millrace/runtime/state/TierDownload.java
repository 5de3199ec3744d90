package millrace.runtime.state;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import millrace.runtime.lines.FlinkRocksDb;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.IncrementalLocalKeyedStateHandle;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.util.FileUtils;

/** Brings the files of an incremental checkpoint into a local folder, and verifies them. */
final class TierDownload {

    private TierDownload() {}

    /** Makes the folder, and leaves none after a failure. */
    static TierFiles fetch(
            IncrementalKeyedStateHandle handle,
            Path folder,
            FlinkRocksDb.Transfers transfers,
            CloseableRegistry cancelables)
            throws IOException {
        TierFiles files = TierFiles.read(handle);
        Files.createDirectories(folder);
        try {
            if (handle instanceof IncrementalLocalKeyedStateHandle) {
                link((IncrementalLocalKeyedStateHandle) handle, folder);
            } else {
                transfers.download((IncrementalRemoteKeyedStateHandle) handle, folder, cancelables);
            }
            files.verify(folder);
            return files;
        } catch (Exception e) {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
            throw e instanceof IOException ? (IOException) e : new IOException(e);
        }
    }

    private static void link(IncrementalLocalKeyedStateHandle handle, Path folder)
            throws IOException {
        for (Path file : FileUtils.listDirectory(handle.getDirectoryStateHandle().getDirectory())) {
            Path target = folder.resolve(file.getFileName());
            if (!TierFiles.isImmutable(file) || !tryLink(target, file)) {
                Files.copy(file, target);
            }
        }
    }

    /** It fails across file systems. */
    private static boolean tryLink(Path link, Path file) throws IOException {
        try {
            Files.createLink(link, file);
            return true;
        } catch (FileSystemException e) {
            return false;
        }
    }
}
