package millrace.broker;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A real server in a JVM of its own, on the loopback interface. It keeps its ports and data across
 * restarts, and never outlives this JVM. Its data and log go into a folder that closing deletes.
 */
public abstract class Server implements AutoCloseable {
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

    static final String HOST = "127.0.0.1";

    /** In the server's folder. Its name is the main class's one argument. */
    static final String SETTINGS_FILE = "server.properties";

    private static final Duration LONGEST_START = Duration.ofMinutes(5);

    final Path directory;

    private final String name;
    private final Class<?> main;
    private final Path jars;
    private final Size size;
    private Process process;

    Server(String name, Class<?> main, Path jars, Path parent, Size size) throws IOException {
        this.name = name;
        this.main = main;
        this.jars = jars.toAbsolutePath();
        this.size = size;
        directory =
                Files.createTempDirectory(Files.createDirectories(parent), name).toAbsolutePath();
    }

    /** For {@code bootstrap.servers}. */
    public abstract String address();

    abstract boolean isReady() throws IOException;

    public long pid() {
        return process.pid();
    }

    /** Starts again after {@link #stop} or {@link #kill}. Returns when clients can connect. */
    public void start() throws IOException, InterruptedException {
        Path log = directory.resolve("server.log");
        process =
                new ProcessBuilder(command())
                        .directory(directory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start();
        long deadline = System.nanoTime() + LONGEST_START.toNanos();
        while (!isReady()) {
            if (!process.isAlive() || System.nanoTime() - deadline > 0) {
                kill();
                throw new IOException(
                        "The " + name + " server did not start:\n" + Files.readString(log));
            }
            Thread.sleep(50);
        }
    }

    /** As by {@code kill}. */
    public void stop() {
        // Process.destroy would also close the server's input, which ends it at once.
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

    static ServerSocket freePort() throws IOException {
        ServerSocket socket = new ServerSocket();
        socket.bind(new InetSocketAddress(HOST, 0));
        return socket;
    }

    private List<String> command() throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(size.jvmOptions);
        command.addAll(
                List.of(
                        // For Fluss's Arrow.
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        "-Djava.io.tmpdir=" + directory,
                        "-cp",
                        ownClasses() + File.pathSeparator + jars.resolve("*"),
                        main.getName(),
                        SETTINGS_FILE));
        return command;
    }

    private Path ownClasses() throws IOException {
        try {
            return Path.of(main.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
