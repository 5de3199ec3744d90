package millrace.cli.bench;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import millrace.cli.ChildJvm;
import millrace.cli.Failures;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.runtime.taskexecutor.TaskManagerRunner;

/**
 * A child JVM with this one's class path, which runs a TaskManager. It answers a call for each byte
 * of its standard input, and ends with that input.
 */
final class TaskManagerJvm implements AutoCloseable {
    private static final String CONFIG_FILE = "config";
    private static final String CALL_FILE = "call";
    private static final String ANSWER_FILE = "answer";

    interface Call<T> extends Callable<T>, Serializable {}

    private final Path folder;
    private final Process process;

    TaskManagerJvm(Configuration config, long heapBytes, Path folder) throws IOException {
        this.folder = folder;
        Handover.put(folder.resolve(CONFIG_FILE), config);
        String size = (heapBytes >> 20) + "m";
        List<String> heap = List.of("-Xms" + size, "-Xmx" + size);
        String classPath = System.getProperty("java.class.path");
        List<String> command =
                ChildJvm.command(heap, classPath, TaskManagerJvm.class, List.of(folder.toString()));
        process =
                new ProcessBuilder(command)
                        .inheritIO()
                        .redirectInput(ProcessBuilder.Redirect.PIPE)
                        .start();
    }

    public static void main(String[] arguments) {
        try {
            serve(Path.of(arguments[0]));
            System.exit(0);
        } catch (Throwable e) {
            Bench.announce(Failures.describe(e));
            System.exit(1);
        }
    }

    private static void serve(Path folder) throws Exception {
        Configuration config = Handover.take(folder.resolve(CONFIG_FILE));
        new TaskManagerRunner(
                        config,
                        PluginUtils.createPluginManagerFromRootFolder(config),
                        TaskManagerRunner::createTaskExecutorService)
                .start();
        while (System.in.read() >= 0) {
            Call<?> call = Handover.take(folder.resolve(CALL_FILE));
            Handover.put(folder.resolve(ANSWER_FILE), call.call());
        }
    }

    /** Runs the call in that JVM. */
    <T> T ask(Call<T> call) throws Exception {
        Handover.put(folder.resolve(CALL_FILE), call);
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        while (!Files.exists(folder.resolve(ANSWER_FILE))) {
            if (process.waitFor(10, TimeUnit.MILLISECONDS)) {
                throw new IOException("A TaskManager ended with status " + process.exitValue());
            }
        }
        return Handover.take(folder.resolve(ANSWER_FILE));
    }

    @Override
    public void close() throws InterruptedException {
        ChildJvm.endInput(process);
    }
}
