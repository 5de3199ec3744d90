package millrace.broker;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A real Kafka broker, which is its own controller, in a process of its own on the loopback
 * interface. It keeps its ports and data across restarts, and never outlives this JVM.
 */
public final class Broker implements AutoCloseable {
    public enum Size {
        /** Starts soon, and does little work. */
        SMALL("-Xmx384m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
        /** For throughput. */
        LARGE("-Xms1g", "-Xmx1g", "-XX:+UseSerialGC");

        private final List<String> jvmOptions;

        Size(String... jvmOptions) {
            this.jvmOptions = List.of(jvmOptions);
        }
    }

    private static final String HOST = "127.0.0.1";
    private static final Duration LONGEST_START = Duration.ofMinutes(5);

    // Records may have any timestamp, and none expires. Flink's sink asks for transactions of an
    // hour. A killed broker cannot come back until its old session has timed out.
    private static final String SETTINGS =
            """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://%1$s:%2$s,CONTROLLER://%1$s:%3$s
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@%1$s:%3$s
            log.dirs=data
            log.retention.ms=-1
            log.segment.delete.delay.ms=1000
            log.message.timestamp.after.max.ms=9223372036854775807
            log.cleaner.dedupe.buffer.size=4194304
            transaction.max.timeout.ms=3600000
            transaction.state.log.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            offsets.topic.num.partitions=1
            offsets.topic.replication.factor=1
            group.initial.rebalance.delay.ms=0
            broker.heartbeat.interval.ms=1000
            broker.session.timeout.ms=5000
            metadata.max.idle.interval.ms=0
            num.network.threads=2
            num.io.threads=2
            """;

    private final Path jars;
    private final Path directory;
    private final Size size;
    private final int port;
    private Process process;

    /**
     * Starts a broker from the folder {@code jars}. Its data and log go into a new folder within
     * {@code parent}, which closing deletes.
     */
    public Broker(Path jars, Path parent, Size size) throws IOException, InterruptedException {
        this.jars = jars.toAbsolutePath();
        this.directory = Files.createTempDirectory(Files.createDirectories(parent), "kafka");
        this.size = size;
        try (ServerSocket clients = freePort();
                ServerSocket controller = freePort()) {
            port = clients.getLocalPort();
            Files.writeString(
                    directory.resolve("server.properties"),
                    SETTINGS.formatted(HOST, port, controller.getLocalPort()));
        }
        start();
    }

    /** For {@code bootstrap.servers}. */
    public String address() {
        return HOST + ":" + port;
    }

    public long pid() {
        return process.pid();
    }

    /** Starts again after {@link #stop} or {@link #kill}. Returns when clients can connect. */
    public void start() throws IOException, InterruptedException {
        Path log = directory.resolve("broker.log");
        process =
                new ProcessBuilder(command())
                        .directory(directory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start();
        long deadline = System.nanoTime() + LONGEST_START.toNanos();
        while (!accepts()) {
            if (!process.isAlive() || System.nanoTime() - deadline > 0) {
                kill();
                throw new IOException("Kafka's broker did not start:\n" + Files.readString(log));
            }
            Thread.sleep(50);
        }
    }

    /** An orderly shutdown. */
    public void stop() {
        // Process.destroy would also close the broker's input, which ends it at once.
        process.toHandle().destroy();
        process.onExit().join();
    }

    /** As by {@code kill -9}. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() throws IOException {
        kill();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private List<String> command() throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(size.jvmOptions);
        command.addAll(
                List.of(
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        "-Djava.io.tmpdir=.",
                        "-cp",
                        ownClasses() + File.pathSeparator + jars.resolve("*"),
                        BrokerMain.class.getName(),
                        "server.properties"));
        return command;
    }

    /** Kafka opens this port last of all. */
    private boolean accepts() {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(HOST, port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static ServerSocket freePort() throws IOException {
        ServerSocket socket = new ServerSocket();
        socket.bind(new InetSocketAddress(HOST, 0));
        return socket;
    }

    private static Path ownClasses() throws IOException {
        try {
            return Path.of(
                    BrokerMain.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
