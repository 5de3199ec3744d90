package millrace.cli.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.InstantiationUtil;

/** Runs each {@link Trial} in a child JVM, and leaves neither a child nor a file behind. */
final class TrialLauncher {
    private static final long MAX_HEAP_MEGABYTES = 12 << 10;
    private static final long YOUNG_MEGABYTES = 1 << 10;

    private final Path scratch = Files.createTempDirectory("millrace-bench");
    private final List<String> jvmOptions;
    private final String hostClassPath;
    private final Path millraceJar;
    private Process child;
    private boolean closed;

    /** Works on copies of our jars, so that a build during the run changes nothing. */
    TrialLauncher(Path jar, List<String> jvmOptions) throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        this.jvmOptions = jvmOptions;
        millraceJar = jar == null ? null : Files.copy(jar, scratch.resolve("millrace.jar"));
        String[] ownAndFlink = System.getProperty("java.class.path").split(File.pathSeparator, 2);
        Path own = Files.copy(Path.of(ownAndFlink[0]), scratch.resolve("cli.jar"));
        hostClassPath = own + File.pathSeparator + ownAndFlink[1];
    }

    Outcome run(Trial trial, Engine engine) throws Exception {
        Path folder = Files.createTempDirectory(scratch, engine.toString());
        Files.write(folder.resolve(Trial.TRIAL_FILE), InstantiationUtil.serializeObject(trial));
        int status = start(command(engine, folder)).waitFor();
        Outcome outcome = read(folder.resolve(Trial.OUTCOME_FILE), status);
        FileUtils.deleteDirectoryQuietly(folder.toFile());
        return outcome;
    }

    private List<String> command(Engine engine, Path folder) {
        boolean withMillrace = engine == Engine.MILLRACE;
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(heapOptions());
        command.add("-Djava.io.tmpdir=" + folder);
        command.addAll(jvmOptions);
        String classPath = (withMillrace ? millraceJar + File.pathSeparator : "") + hostClassPath;
        command.addAll(
                List.of(
                        "-cp",
                        classPath,
                        Trial.class.getName(),
                        engine.toString(),
                        folder.toString()));
        return command;
    }

    /**
     * A heap of fixed size, as Flink's scripts set it. The young generation is fixed too: left to
     * grow, it would charge the timed job for touching gigabytes of fresh pages.
     */
    private List<String> heapOptions() {
        if (jvmOptions.stream().anyMatch(option -> option.startsWith("-Xmx"))) {
            return List.of();
        }
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                        .getTotalMemorySize();
        long heap = Math.min(MAX_HEAP_MEGABYTES, (memory >> 20) / 2);
        long young = Math.min(YOUNG_MEGABYTES, heap / 3);
        return List.of("-Xms" + heap + "m", "-Xmx" + heap + "m", "-Xmn" + young + "m");
    }

    private synchronized Process start(List<String> command) throws Exception {
        awaitExitIfClosed();
        child = new ProcessBuilder(command).inheritIO().start();
        return child;
    }

    private synchronized Outcome read(Path file, int status) throws Exception {
        awaitExitIfClosed();
        if (!Files.exists(file)) {
            return new Outcome.Failed("The JVM ended with status " + status + ".");
        }
        return InstantiationUtil.deserializeObject(
                Files.readAllBytes(file), getClass().getClassLoader());
    }

    /** After Ctrl-C, the end of the child is not a result to report. */
    private void awaitExitIfClosed() throws InterruptedException {
        while (closed) {
            wait();
        }
    }

    private synchronized void close() {
        closed = true;
        if (child != null) {
            child.destroyForcibly().onExit().join();
        }
        FileUtils.deleteDirectoryQuietly(scratch.toFile());
    }
}
