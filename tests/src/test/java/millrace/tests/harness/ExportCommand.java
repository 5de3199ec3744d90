package millrace.tests.harness;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code millrace export}, in a JVM of its own that has only Flink's lib/ and the jar. */
public final class ExportCommand {
    public record Outcome(int status, String text) {}

    private ExportCommand() {}

    /** The log is written beside the savepoint. */
    public static Outcome run(String checkpoint, Path savepoint) throws Exception {
        Path log = savepoint.resolveSibling("log");
        Process process =
                new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-Dlog4j2.level=OFF",
                                "-cp",
                                System.getProperty("millrace.jar")
                                        + File.pathSeparator
                                        + Path.of(System.getProperty("flink.home"), "lib", "*"),
                                "millrace.Export",
                                checkpoint,
                                savepoint.toString())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start();
        return new Outcome(Await.result(process.onExit()).exitValue(), Files.readString(log));
    }
}
