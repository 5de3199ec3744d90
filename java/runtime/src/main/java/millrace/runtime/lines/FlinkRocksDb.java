package millrace.runtime.lines;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import millrace.runtime.PrivateField;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.CheckpointedStateScope;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle.HandleAndLocalPath;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;

/**
 * Flink's RocksDB backend, which moved to another package in 2.0. It parses and checks the options,
 * and is never started.
 */
public final class FlinkRocksDb {
    private static final String PACKAGE =
            FlinkLine.V1_20.isRunning()
                    ? "org.apache.flink.contrib.streaming.state."
                    : "org.apache.flink.state.rocksdb.";

    private final Object backend;

    public FlinkRocksDb(ReadableConfig config, ClassLoader loader) throws IOException {
        Object unconfigured = ByName.create(type("EmbeddedRocksDBStateBackend"));
        backend = ByName.call(unconfigured, "configure", config, loader);
    }

    /** A constant of RocksDBOptions. */
    public static <T> ConfigOption<T> backendOption(String constant) {
        return option("RocksDBOptions", constant);
    }

    /** A constant of RocksDBConfigurableOptions. */
    public static <T> ConfigOption<T> databaseOption(String constant) {
        return option("RocksDBConfigurableOptions", constant);
    }

    /** The values of the predefined set, by their keys. */
    public Map<?, ?> predefinedOptions() throws IOException {
        return PrivateField.read(
                ByName.call(backend, "getPredefinedOptions"), "options", Map.class);
    }

    /** Empty if none is configured. */
    public List<String> localDirectories() throws IOException {
        String[] paths = (String[]) ByName.call(backend, "getDbStoragePaths");
        return paths == null ? List.of() : List.of(paths);
    }

    public boolean isIncremental() throws IOException {
        return (Boolean) ByName.call(backend, "isIncrementalCheckpointsEnabled");
    }

    /** With the configured number of threads, or else on those of {@code shared}. */
    public Transfers transfers(ExecutorService shared) throws IOException {
        Object count = ByName.call(backend, "getNumberOfTransferThreads");
        return new Transfers("forThreadNumIfSpecified", count, shared);
    }

    public static Transfers defaultTransfers() throws IOException {
        Object count = backendOption("CHECKPOINT_TRANSFER_THREAD_NUM").defaultValue();
        return new Transfers("forThreadNum", count);
    }

    /** The threads that copy an incremental checkpoint's files. */
    public static final class Transfers implements Closeable {
        private final Closeable threads;

        private Transfers(String factory, Object... arguments) throws IOException {
            Class<?> helper = type("RocksDBStateDataTransferHelper");
            threads = (Closeable) ByName.callStatic(helper, factory, arguments);
        }

        /** Closing {@code undo} deletes the copies. */
        @SuppressWarnings("unchecked")
        public List<HandleAndLocalPath> upload(
                List<Path> files,
                CheckpointStreamFactory streams,
                CloseableRegistry cancelables,
                CloseableRegistry undo)
                throws IOException {
            return (List<HandleAndLocalPath>)
                    ByName.call(
                            ByName.create(type("RocksDBStateUploader"), threads),
                            "uploadFilesToCheckpointFs",
                            files,
                            streams,
                            CheckpointedStateScope.SHARED,
                            cancelables,
                            undo);
        }

        public void download(
                IncrementalRemoteKeyedStateHandle handle,
                Path folder,
                CloseableRegistry cancelables)
                throws IOException {
            ByName.call(
                    ByName.create(type("RocksDBStateDownloader"), threads),
                    "transferAllStateDataToDirectory",
                    List.of(ByName.create(type("StateHandleDownloadSpec"), handle, folder)),
                    cancelables);
        }

        @Override
        public void close() throws IOException {
            threads.close();
        }
    }

    @SuppressWarnings("unchecked")
    private static <T> ConfigOption<T> option(String owner, String constant) {
        return (ConfigOption<T>) new PrivateField(type(owner), constant).get(null);
    }

    private static Class<?> type(String name) {
        return ByName.type(PACKAGE + name, FlinkRocksDb.class);
    }
}
