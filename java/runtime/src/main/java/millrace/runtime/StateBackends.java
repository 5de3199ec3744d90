package millrace.runtime;

import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackendFactory;

/** Native state stands in for Flink's heap and RocksDB backends. */
public final class StateBackends {
    private static final Set<String> ROCKSDB_FACTORIES =
            Set.of(
                    "org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackendFactory",
                    "org.apache.flink.contrib.streaming.state.EmbeddedRocksDBStateBackendFactory");

    private StateBackends() {}

    public static boolean isRocksDb(ReadableConfig config) {
        String name = config.get(StateBackendOptions.STATE_BACKEND);
        return name.equalsIgnoreCase("rocksdb") || ROCKSDB_FACTORIES.contains(name);
    }

    /** The configured backend, if it is another. */
    public static Optional<String> unsupported(ReadableConfig config) {
        return Optional.of(config.get(StateBackendOptions.STATE_BACKEND))
                .filter(name -> !isRocksDb(config))
                .filter(name -> !name.equalsIgnoreCase("hashmap"))
                .filter(name -> !name.equals(HashMapStateBackendFactory.class.getName()));
    }
}
