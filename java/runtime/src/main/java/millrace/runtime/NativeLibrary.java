package millrace.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.FileUtils;
import org.slf4j.LoggerFactory;

/** Unpacks the native libraries from the jar and loads them, once, on first use. */
public final class NativeLibrary {
    /** What the compiler may use everywhere on x86-64, by the names that Linux gives it. */
    private static final List<String> X86_FEATURES = List.of("ssse3", "sse4_2", "popcnt", "cx16");

    private static final String PLATFORM =
            System.getProperty("os.name").toLowerCase(Locale.ROOT)
                    + "-"
                    + System.getProperty("os.arch");

    private static final NativeLibrary LOADED = new NativeLibrary();

    private static final Set<String> LOADED_SIDES = new HashSet<>();

    private String buildId;
    private String failure;

    private NativeLibrary() {
        try {
            buildId = load();
        } catch (IOException | RuntimeException | LinkageError e) {
            failure = "the native library did not load: " + e.getMessage();
            LoggerFactory.getLogger(NativeLibrary.class).warn("Millrace: " + failure, e);
        }
    }

    /** Why nothing can run natively in this JVM, if that is so. */
    public static Optional<String> failure() {
        return Optional.ofNullable(LOADED.failure);
    }

    /** Identifies the loaded libraries. Requires: no {@link #failure}. */
    public static String buildId() {
        return LOADED.buildId;
    }

    /** Fails the job, with no restart, unless this JVM has the build that planned it. */
    public static void require(String plannedBuildId) {
        if (plannedBuildId.equals(LOADED.buildId)) {
            return;
        }
        String cause =
                failure()
                        .orElse(
                                String.format(
                                        "it has build %s of millrace.jar, but build %s planned the"
                                                + " job",
                                        LOADED.buildId, plannedBuildId));
        throw new SuppressRestartsException(
                new IllegalStateException(
                        "The TaskManager on " + hostName() + " cannot run Millrace: " + cause));
    }

    /** Loads our RocksDB, which is large and which most jobs on the heap never need. */
    public static void loadRocksDb() throws IOException {
        loadSide("RocksDB");
    }

    /** Loads Arrow and Parquet C++, which are larger still. Requires: no {@link #failure}. */
    public static void loadArrow() throws IOException {
        loadSide("Arrow");
    }

    private static synchronized void loadSide(String name) throws IOException {
        if (!LOADED_SIDES.contains(name)) {
            try {
                loadAll(readList(name.toLowerCase(Locale.ROOT) + "-libraries"));
            } catch (IOException | LinkageError e) {
                throw new IOException(
                        "The TaskManager on "
                                + hostName()
                                + " cannot load Millrace's "
                                + name
                                + ".",
                        e);
            }
            LOADED_SIDES.add(name);
        }
    }

    private static String load() throws IOException {
        List<String> index = readList("libraries");
        if (PLATFORM.endsWith("amd64")) {
            checkX86Features();
        }
        loadAll(index.subList(1, index.size()));
        return index.get(0);
    }

    private static List<String> readList(String name) throws IOException {
        try (InputStream in = open(name)) {
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            return text.lines().collect(Collectors.toList());
        }
    }

    private static void loadAll(List<String> names) throws IOException {
        Path directory = Files.createTempDirectory("millrace-");
        try {
            for (String name : names) {
                try (InputStream in = open(name)) {
                    Files.copy(in, directory.resolve(name));
                }
                System.load(directory.resolve(name).toAbsolutePath().toString());
            }
        } finally {
            FileUtils.deleteDirectoryQuietly(directory.toFile()); // What is mapped stays.
        }
    }

    private static InputStream open(String name) throws IOException {
        InputStream in =
                NativeLibrary.class.getResourceAsStream(
                        "/millrace/native/" + PLATFORM + "/" + name);
        if (in == null) {
            throw new IOException("the jar has no " + name + " for " + PLATFORM);
        }
        return in;
    }

    /** An instruction that the CPU lacks would end the JVM. */
    private static void checkX86Features() throws IOException {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            String flags = lines.filter(line -> line.startsWith("flags")).findFirst().orElse("");
            if (!Arrays.asList(flags.split("\\s+")).containsAll(X86_FEATURES)) {
                throw new IOException("the CPU lacks one of " + X86_FEATURES);
            }
        }
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return System.getenv().getOrDefault("HOSTNAME", "a host without a name");
        }
    }
}
