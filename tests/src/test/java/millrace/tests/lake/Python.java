package millrace.tests.lake;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import millrace.tests.harness.Await;

/** Runs the independent readers and writers: pyarrow, DuckDB, pyiceberg, pypaimon, deltalake. */
public final class Python {
    private static final Path HOME =
            Path.of(System.getProperty("lake.home")).resolveSibling("lake-python");

    /** Arrow's thread pools can abort an interpreter that shuts down, so it does not. */
    private static final String FRAME =
            """
            import os, sys
            from lake_lines import emit
            args = sys.argv[1:]
            exec(compile(sys.stdin.read(), "script", "exec"))
            sys.stdout.flush()
            os._exit(0)
            """;

    private Python() {}

    /**
     * The lines that a script prints. It finds the arguments in {@code args}, as strings, and
     * prints the {@link Lines} of a pyarrow table with {@code emit(table)}.
     */
    public static List<String> run(String script, Object... arguments) throws Exception {
        List<String> command =
                new ArrayList<>(List.of(HOME.resolve("python").toString(), "-Xutf8", "-c", FRAME));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        Path module = Path.of(Python.class.getResource("/lake_lines.py").toURI());
        Path output = Files.createTempFile("python", ".out");
        Path errors = Files.createTempFile("python", ".err");
        ProcessBuilder builder =
                new ProcessBuilder(command)
                        .redirectOutput(output.toFile())
                        .redirectError(errors.toFile());
        builder.environment().put("PYTHONPATH", HOME + File.pathSeparator + module.getParent());
        Process process = builder.start();
        try {
            try (var input = process.getOutputStream()) {
                input.write(script.getBytes(StandardCharsets.UTF_8));
            }
            if (Await.result(process.onExit()).exitValue() != 0) {
                throw new AssertionError("Python failed:\n" + Files.readString(errors));
            }
            return Files.readAllLines(output);
        } finally {
            process.destroyForcibly();
            Files.delete(output);
            Files.delete(errors);
        }
    }
}
