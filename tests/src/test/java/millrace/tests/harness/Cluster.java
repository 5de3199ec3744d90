package millrace.tests.harness;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

/**
 * An embedded cluster. Tests share one, which starts on first use and ends with the JVM, unless
 * they need other options for the cluster itself.
 */
public final class Cluster implements AutoCloseable {
    private static final String OPTION = "tests.cluster";
    private static final int SHARED_SLOTS = 8;
    private static final Map<String, Cluster> BY_ID = new ConcurrentHashMap<>();
    private static Cluster shared;

    private final String id = UUID.randomUUID().toString();
    private final MiniCluster flink;

    public Cluster(int taskManagers, int slots, Map<String, String> options) throws Exception {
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
                                        RecordCounters.class.getName(),
                                "metrics.reporter.gauges.factory.class",
                                        StateGauges.class.getName()));
        configuration.setString("metrics.reporter.all.factory.class", AllMetrics.class.getName());
        options.forEach(configuration::setString);
        flink =
                new MiniCluster(
                        new MiniClusterConfiguration.Builder()
                                .setConfiguration(configuration)
                                .setNumTaskManagers(taskManagers)
                                .setNumSlotsPerTaskManager(slots)
                                .build());
        flink.start();
        BY_ID.put(id, this);
    }

    /** The cluster for a job with these options. */
    static synchronized MiniCluster of(Configuration job) throws Exception {
        if (job.containsKey(OPTION)) {
            return BY_ID.get(job.getString(OPTION, "")).flink;
        }
        if (shared == null) {
            shared = new Cluster(1, SHARED_SLOTS, Map.of());
        }
        return shared.flink;
    }

    /** Sends the session's jobs here. */
    public Session serve(Session session) {
        return session.set(OPTION, id);
    }

    public MiniCluster flink() {
        return flink;
    }

    @Override
    public void close() throws Exception {
        BY_ID.remove(id);
        flink.close();
    }
}
