package millrace.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;

/** {@code millrace run}. Takes a script's path, then options as {@code key=value}. */
public final class Run {
    private final Session session;
    private final PrintStream err;
    private volatile boolean interrupted;

    Run(Map<String, String> options, Path scratch, PrintStream out, PrintStream err) {
        this.session = new Session(options, scratch.resolve("verdicts"), out);
        this.err = err;
    }

    public static void main(String[] arguments) throws IOException {
        // Flink unpacks its planner there, and does not clear it all away.
        Path scratch = Files.createTempDirectory("millrace-run");
        System.setProperty("java.io.tmpdir", scratch.toString());
        Map<String, String> options =
                EmbeddedFlink.parseOptions(List.of(arguments).subList(1, arguments.length));
        Run run = new Run(options, scratch, System.out, System.err);
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(
                                () -> {
                                    run.interrupted = true;
                                    run.session.cancel();
                                    FileUtils.deleteDirectoryQuietly(scratch.toFile());
                                }));
        System.exit(run.execute(Path.of(arguments[0])));
    }

    /** Stops at the first statement that fails. Returns the exit status. */
    int execute(Path file) {
        List<Script.Statement> statements;
        try {
            statements = Script.read(file);
        } catch (Script.MalformedException e) {
            return fail(file, e.line, e.getMessage());
        } catch (IOException e) {
            return fail(file, 0, Failures.describe(e));
        }
        if (statements.isEmpty()) {
            return fail(file, 0, "The script has no statements.");
        }
        for (Script.Statement statement : statements) {
            try {
                session.execute(statement);
            } catch (Exception | LinkageError | AssertionError | VirtualMachineError e) {
                String message = Failures.describe(e);
                boolean isAboutData = message.startsWith(Failures.JOB_FAILED);
                return fail(
                        file,
                        statement.line(),
                        isAboutData ? message : statement.relocate(message));
            }
        }
        return 0;
    }

    private int fail(Path file, int line, String message) {
        if (!interrupted) {
            err.println("millrace: " + file + (line > 0 ? ":" + line : "") + ": " + message);
        }
        return 1;
    }
}
