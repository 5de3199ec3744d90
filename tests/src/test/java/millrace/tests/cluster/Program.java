package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import millrace.tests.harness.Await;
import millrace.tests.harness.Engine;

/** One script of bin/. Flink's scripts end in {@code exec}, so the process becomes the JVM. */
record Program(Process process, Path outputFile) {
    String output() throws IOException {
        return Files.readString(outputFile);
    }

    /** Waits for a successful exit, and returns what was printed. */
    String awaitOutput() throws Exception {
        if (Await.result(process.onExit()).exitValue() != 0) {
            throw new AssertionError("exit code " + process.exitValue() + ":\n" + output());
        }
        return output();
    }

    boolean hasLoaded(String library) throws IOException {
        return Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "maps")).stream()
                .anyMatch(line -> line.contains("/" + library));
    }

    void assertRanNatively() throws IOException {
        assertThat(hasLoaded("libmillrace.so")).isEqualTo(Engine.MILLRACE.isNative());
    }

    /** The answer of its JVM to a diagnostic command. */
    String jcmd(String... command) throws IOException {
        List<String> words = new ArrayList<>();
        words.add(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString());
        words.add(String.valueOf(process.pid()));
        words.addAll(List.of(command));
        byte[] answer = new ProcessBuilder(words).start().getInputStream().readAllBytes();
        return new String(answer, StandardCharsets.UTF_8);
    }

    /** Of a TaskManager. The histogram collects garbage first. */
    long jobClassLoaders() throws IOException {
        List<String> lines = jcmd("GC.class_histogram").lines().toList();
        assertThat(lines).anyMatch(line -> line.endsWith(".TaskExecutor"));
        return lines.stream()
                .filter(line -> line.endsWith(".ChildFirstClassLoader"))
                .mapToLong(line -> Long.parseLong(line.strip().split("\\s+")[1]))
                .sum();
    }
}
