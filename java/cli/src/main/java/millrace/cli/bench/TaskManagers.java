package millrace.cli.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import millrace.cli.ProcessMeter;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.util.IOUtils;

/**
 * The TaskManager processes of a {@link BenchCluster}, which share its slots, heap and managed
 * memory equally. With none, the cluster has a TaskManager in this JVM, and all sums are zero.
 */
final class TaskManagers implements AutoCloseable {
    /** Set in each TaskManager's JVM. */
    private static volatile ProcessMeter meter;

    final MiniCluster cluster;

    private final int count;
    private final Path folder;
    private final List<TaskManagerJvm> jvms = new ArrayList<>();

    TaskManagers(int count, Configuration options, Path folder) {
        this.count = count;
        this.folder = folder;
        int shares = Math.max(1, count);
        int slots = options.get(CoreOptions.DEFAULT_PARALLELISM);
        Configuration config = new Configuration(options);
        config.set(
                TaskManagerOptions.MANAGED_MEMORY_SIZE,
                options.get(TaskManagerOptions.MANAGED_MEMORY_SIZE).divide(shares));
        var settings =
                new MiniClusterConfiguration.Builder()
                        .setConfiguration(config)
                        .setNumSlotsPerTaskManager((slots + shares - 1) / shares);
        cluster =
                count == 0
                        ? new MiniCluster(settings.build())
                        : new JoinableCluster(settings.setNumTaskManagers(0).build());
    }

    /** Starts the cluster too. */
    void start() throws Exception {
        cluster.start();
        if (cluster instanceof JoinableCluster joinable) {
            long heap = Runtime.getRuntime().maxMemory() / count;
            while (jvms.size() < count) {
                Path own = Files.createTempDirectory(folder, "task-manager");
                jvms.add(new TaskManagerJvm(joinable.invitation(), heap, own));
            }
        }
    }

    void startMeters() throws Exception {
        askEach(
                () -> {
                    meter = ProcessMeter.startWhenQuiet();
                    return null;
                });
    }

    Duration cpu() throws Exception {
        return askEach(() -> meter.cpu()).stream().reduce(Duration.ZERO, Duration::plus);
    }

    long peakResidentBytes() throws Exception {
        return askEach(ProcessMeter::peakResidentBytes).stream().reduce(0L, Long::sum);
    }

    void startDigests() throws Exception {
        askEach(DigestSinkFactory::startDigest);
    }

    /** Of what the sinks have written since {@link #startDigests}. */
    Digest digest() throws Exception {
        return askEach(DigestSinkFactory::current).stream().reduce(new Digest(), Digest::plus);
    }

    private <T> List<T> askEach(TaskManagerJvm.Call<T> call) throws Exception {
        List<T> answers = new ArrayList<>();
        for (TaskManagerJvm jvm : jvms) {
            answers.add(jvm.ask(call));
        }
        return answers;
    }

    @Override
    public void close() throws Exception {
        try (cluster) {
            IOUtils.closeAll(jvms);
        }
    }
}
