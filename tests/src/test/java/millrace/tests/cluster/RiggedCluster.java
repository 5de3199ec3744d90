package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.tests.harness.Ports;
import millrace.tests.rigging.RiggedStorage;
import millrace.tests.rigging.Switch;
import org.apache.flink.core.fs.FileSystemFactory;

/**
 * A session cluster that a test can harm: ZooKeeper, a JobManager and two TaskManagers. Each
 * TaskManager has a small disk of its own, which is a tmpfs in a mount namespace.
 */
final class RiggedCluster implements AutoCloseable {
    private static final int TASK_MANAGERS = 2;
    private static final String MOUNT = "mount -t tmpfs -o size=192m disk \"$0\" && exec \"$@\"";
    private static final String QUICK_START =
            "-XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

    final Installation flink;
    final Path switches;

    private final Path disk;
    private final List<Program> taskManagers = new ArrayList<>();
    private Program jobManager;

    RiggedCluster(Path directory) throws Exception {
        switches = Files.createDirectories(directory.resolve("switches"));
        disk = Files.createDirectories(directory.resolve("disk"));
        int zooKeeperPort = Ports.free(1)[0];
        flink = new Installation(directory.resolve("flink"), options(directory, zooKeeperPort));
        Path lib = flink.home().resolve("lib");
        Jars.ofClasses(lib.resolve("rigging.jar"), Switch.class.getPackageName());
        Jars.ofService(lib.resolve("storage.jar"), FileSystemFactory.class, RiggedStorage.class);
        Files.write(
                flink.home().resolve("conf/zoo.cfg"),
                List.of(
                        "tickTime=1000",
                        "clientPortAddress=127.0.0.1",
                        "clientPort=" + zooKeeperPort,
                        "admin.enableServer=false",
                        "dataDir=" + directory.resolve("zookeeper")));
    }

    private Map<String, String> options(Path directory, int zooKeeperPort) {
        Map<String, String> options = new HashMap<>();
        options.put(RiggedStorage.SWITCHES_OPTION, switches.toString());
        options.put(
                "execution.checkpointing.dir",
                RiggedStorage.SCHEME + "://" + directory.resolve("checkpoints"));
        options.put("high-availability.type", "zookeeper");
        options.put("high-availability.storageDir", directory.resolve("ha").toUri().toString());
        options.put("high-availability.zookeeper.quorum", "127.0.0.1:" + zooKeeperPort);
        options.put("high-availability.zookeeper.client.session-timeout", "6 s");
        options.put("high-availability.zookeeper.client.tolerate-suspended-connections", "true");
        // Processes start often, and Flink has some lines for each file that it reads.
        options.put("env.java.opts.jobmanager", QUICK_START);
        options.put("env.java.opts.taskmanager", QUICK_START);
        options.put("env.log.level", "WARN");
        options.put("taskmanager.load-balance.mode", "SLOTS");
        options.put("taskmanager.memory.segment-size", "4 kb");
        options.put("metrics.fetcher.update-interval", "300 ms");
        options.put("resourcemanager.previous-worker.recovery.timeout", "0 s");
        options.put("resourcemanager.standalone.start-up-time", "5 min");
        return options;
    }

    void start() throws Exception {
        flink.start("zookeeper.sh", "start-foreground", "1");
        jobManager = flink.start("jobmanager.sh", "start-foreground");
        startTaskManagers();
    }

    void replaceJobManager() throws Exception {
        flink.kill(jobManager);
        jobManager = flink.start("jobmanager.sh", "start-foreground");
    }

    void replaceTaskManager(long pid) throws Exception {
        Program victim =
                taskManagers.stream().filter(it -> it.process().pid() == pid).findAny().get();
        flink.kill(victim);
        taskManagers.remove(victim);
        startTaskManagers();
    }

    /** Until the result is closed. */
    AutoCloseable fillDisks() throws IOException {
        List<Path> fillers = new ArrayList<>();
        for (Program taskManager : taskManagers) {
            fillers.add(Path.of("/proc/" + taskManager.process().pid() + "/root" + disk, "filler"));
        }
        List<OutputStream> streams = new ArrayList<>();
        for (Path filler : fillers) {
            streams.add(Files.newOutputStream(filler));
            fill(streams.get(streams.size() - 1));
        }
        return () -> {
            for (int i = 0; i < fillers.size(); i++) {
                streams.get(i).close();
                Files.delete(fillers.get(i));
            }
        };
    }

    private static void fill(OutputStream filler) {
        byte[] block = new byte[1 << 20];
        try {
            while (true) {
                filler.write(block);
            }
        } catch (IOException e) {
            assertThat(e).hasMessageContaining("No space left");
        }
    }

    private void startTaskManagers() throws Exception {
        List<String> wrapper =
                List.of(
                        "unshare",
                        "--map-root-user",
                        "--mount",
                        "sh",
                        "-c",
                        MOUNT,
                        disk.toString());
        while (taskManagers.size() < TASK_MANAGERS) {
            taskManagers.add(
                    flink.startThrough(
                            wrapper,
                            "taskmanager.sh",
                            "start-foreground",
                            "-Dio.tmp.dirs=" + disk));
        }
    }

    @Override
    public void close() throws Exception {
        flink.close();
    }
}
