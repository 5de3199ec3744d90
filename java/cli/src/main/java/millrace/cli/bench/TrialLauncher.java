package millrace.cli.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import millrace.cli.ChildJvm;
import org.apache.flink.util.FileUtils;

/** Starts the engines' JVMs, and leaves neither a child nor a file behind. */
final class TrialLauncher {
    private static final long MAX_HEAP_MEGABYTES = 12 << 10;
    private static final long YOUNG_MEGABYTES = 1 << 10;

    private final Path scratch = Files.createTempDirectory("millrace-bench");
    private final List<String> jvmOptions;
    private final String hostClassPath;
    private final Path millraceJar;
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
        Path folder = newFolder(engine.toString());
        Handover.put(folder.resolve(Trial.TRIAL_FILE), trial);
        Process child = start(Trial.class, engine, folder);
        child.waitFor();
        Outcome outcome = outcome(folder, child);
        FileUtils.deleteDirectoryQuietly(folder.toFile());
        return outcome;
    }

    synchronized Path newFolder(String prefix) throws Exception {
        awaitExitIfClosed();
        return Files.createTempDirectory(scratch, prefix);
    }

    /** The main class gets the engine and the folder as its arguments, and a pipe as its input. */
    synchronized Process start(Class<?> main, Engine engine, Path folder) throws Exception {
        awaitExitIfClosed();
        return new ProcessBuilder(command(main, engine, folder))
                .inheritIO()
                .redirectInput(ProcessBuilder.Redirect.PIPE)
                .start();
    }

    /** Requires that the child has left an outcome, or has ended. */
    synchronized Outcome outcome(Path folder, Process child) throws Exception {
        awaitExitIfClosed();
        Path file = folder.resolve(Trial.OUTCOME_FILE);
        if (!Files.exists(file)) {
            return new Outcome.Failed("The JVM ended with status " + child.exitValue() + ".");
        }
        return Handover.take(file);
    }

    private List<String> command(Class<?> main, Engine engine, Path folder) {
        boolean withMillrace = engine == Engine.MILLRACE;
        List<String> options = new ArrayList<>(heapOptions());
        options.add("-Djava.io.tmpdir=" + folder);
        options.addAll(jvmOptions);
        String classPath = (withMillrace ? millraceJar + File.pathSeparator : "") + hostClassPath;
        return ChildJvm.command(
                options, classPath, main, List.of(engine.toString(), folder.toString()));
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

    /** After Ctrl-C, the end of the child is not a result to report. */
    private void awaitExitIfClosed() throws InterruptedException {
        while (closed) {
            wait();
        }
    }

    private synchronized void close() {
        closed = true;
        List<ProcessHandle> children = ProcessHandle.current().children().toList();
        children.forEach(ProcessHandle::destroyForcibly);
        children.forEach(child -> child.onExit().join());
        FileUtils.deleteDirectoryQuietly(scratch.toFile());
    }
}
