package millrace.upstream;

import java.lang.reflect.Field;
import java.util.List;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.junit.jupiter.api.extension.Extension;

/**
 * Keeps the tests' Flink clusters off all other interfaces. Their options are out of our reach, but
 * a MiniCluster's REST address is localhost, so the addresses to bind are made to fall back on it.
 */
public final class OnLoopback implements Extension {
    public OnLoopback() throws ReflectiveOperationException {
        Field keys = ConfigOption.class.getDeclaredField("fallbackKeys");
        keys.setAccessible(true);
        for (ConfigOption<?> bind : List.of(JobManagerOptions.BIND_HOST, RestOptions.BIND_ADDRESS)) {
            keys.set(bind, keys.get(bind.withFallbackKeys(RestOptions.ADDRESS.key())));
        }
    }
}
