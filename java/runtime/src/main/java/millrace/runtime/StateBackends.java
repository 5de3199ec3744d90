package millrace.runtime;

import java.util.Optional;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackendFactory;

/** Native state is in memory, so it stands in for Flink's heap backend alone. */
public final class StateBackends {
    private StateBackends() {}

    /** The configured backend, if it is another. */
    public static Optional<String> unsupported(ReadableConfig config) {
        return Optional.of(config.get(StateBackendOptions.STATE_BACKEND))
                .filter(name -> !name.equalsIgnoreCase("hashmap"))
                .filter(name -> !name.equals(HashMapStateBackendFactory.class.getName()));
    }
}
