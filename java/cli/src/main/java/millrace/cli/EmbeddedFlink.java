package millrace.cli;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;

/** The settings of a Flink cluster inside this JVM. */
public final class EmbeddedFlink {
    private EmbeddedFlink() {}

    /** It listens on localhost alone, on free ports, and a job that fails stays failed. */
    public static Configuration configuration() {
        return Configuration.fromMap(
                Map.of(
                        "jobmanager.bind-host", "localhost",
                        "taskmanager.bind-host", "localhost",
                        "taskmanager.host", "localhost",
                        "rest.address", "localhost",
                        "rest.bind-address", "localhost",
                        "rest.bind-port", "0",
                        "restart-strategy.type", "disable",
                        "parallelism.default", "1"));
    }

    /** From {@code key=value} texts. The last value of a key counts. */
    public static Map<String, String> parseOptions(List<String> options) {
        Map<String, String> parsed = new HashMap<>();
        for (String option : options) {
            String[] pair = option.split("=", 2);
            parsed.put(pair[0], pair[1]);
        }
        return parsed;
    }
}
