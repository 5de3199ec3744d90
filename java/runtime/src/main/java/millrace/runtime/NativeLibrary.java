package millrace.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.FileUtils;
import org.slf4j.LoggerFactory;

/** Unpacks the native libraries from the jar and loads them, once, on first use. */
public final class NativeLibrary {
    /** What the compiler may use everywhere on x86-64, by the names that Linux gives it. */
    private static final List<String> X86_FEATURES = List.of("ssse3", "sse4_2", "popcnt", "cx16");

    private static final NativeLibrary LOADED = new NativeLibrary();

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

    private static String load() throws IOException {
        String platform =
                System.getProperty("os.name").toLowerCase(Locale.ROOT)
                        + "-"
                        + System.getProperty("os.arch");
        String folder = "/millrace/native/" + platform + "/";
        List<String> index;
        try (InputStream in = open(folder + "libraries", "libraries for " + platform)) {
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            index = text.lines().collect(Collectors.toList());
        }
        if (platform.endsWith("amd64")) {
            checkX86Features();
        }
        Path directory = Files.createTempDirectory("millrace-");
        try {
            for (String name : index.subList(1, index.size())) {
                try (InputStream in = open(folder + name, name)) {
                    Files.copy(in, directory.resolve(name));
                }
                System.load(directory.resolve(name).toAbsolutePath().toString());
            }
        } finally {
            FileUtils.deleteDirectoryQuietly(directory.toFile()); // What is mapped stays.
        }
        return index.get(0);
    }

    private static InputStream open(String resource, String what) throws IOException {
        InputStream in = NativeLibrary.class.getResourceAsStream(resource);
        if (in == null) {
            throw new IOException("the jar has no " + what);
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
