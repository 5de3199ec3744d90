package millrace.runtime.state;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.IncrementalLocalKeyedStateHandle;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.state.rocksdb.RocksDBStateDataTransferHelper;
import org.apache.flink.state.rocksdb.RocksDBStateDownloader;
import org.apache.flink.state.rocksdb.StateHandleDownloadSpec;
import org.apache.flink.util.FileUtils;

/** Brings the files of an incremental checkpoint into a local folder, and verifies them. */
final class TierDownload {

    private TierDownload() {}

    /** Makes the folder, and leaves none after a failure. */
    static TierFiles fetch(
            IncrementalKeyedStateHandle handle,
            Path folder,
            RocksDBStateDataTransferHelper threads,
            CloseableRegistry cancelables)
            throws IOException {
        TierFiles files = TierFiles.read(handle);
        Files.createDirectories(folder);
        try {
            if (handle instanceof IncrementalLocalKeyedStateHandle) {
                link((IncrementalLocalKeyedStateHandle) handle, folder);
            } else {
                StateHandleDownloadSpec download =
                        new StateHandleDownloadSpec(
                                (IncrementalRemoteKeyedStateHandle) handle, folder);
                new RocksDBStateDownloader(threads)
                        .transferAllStateDataToDirectory(List.of(download), cancelables);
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
