package millrace.tests.harness;

import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

/** The embedded cluster that all tests share. It starts on first use and ends with the JVM. */
final class SharedCluster {
    private static final int SLOTS = 8;
    private static MiniCluster cluster;

    private SharedCluster() {}

    static synchronized MiniCluster get() throws Exception {
        if (cluster == null) {
            Configuration configuration =
                    Configuration.fromMap(
                            Map.of(
                                    "rest.address", "localhost",
                                    "rest.bind-address", "localhost",
                                    "rest.bind-port", "0",
                                    "jobmanager.bind-host", "localhost",
                                    "taskmanager.bind-host", "localhost",
                                    "taskmanager.host", "localhost",
                                    "taskmanager.memory.managed.size", "1g",
                                    "taskmanager.memory.network.min", "128m",
                                    "metrics.reporter.counters.factory.class",
                                            RecordCounters.class.getName()));
            MiniCluster started =
                    new MiniCluster(
                            new MiniClusterConfiguration.Builder()
                                    .setConfiguration(configuration)
                                    .setNumSlotsPerTaskManager(SLOTS)
                                    .build());
            started.start();
            cluster = started;
        }
        return cluster;
    }
}
