package millrace.cli;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.IOUtils;

/** A JVM like this one: the same Java, with the same options. */
public final class ChildJvm {
    private ChildJvm() {}

    /** The options come after this JVM's own, and so override them. */
    public static List<String> command(
            List<String> options, String classPath, Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, main.getName()));
        command.addAll(arguments);
        return command;
    }

    /** Lets a child that ends with its input do so, so that a profiler can write its file. */
    public static void endInput(Process child) throws InterruptedException {
        IOUtils.closeQuietly(child.getOutputStream());
        if (!child.waitFor(1, TimeUnit.MINUTES)) {
            child.destroyForcibly().waitFor();
        }
    }
}
