package millrace.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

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
        Scratch scratch = new Scratch();
        Map<String, String> options =
                EmbeddedFlink.parseOptions(List.of(arguments).subList(1, arguments.length));
        Run run = new Run(options, scratch.folder(), System.out, System.err);
        scratch.deleteAtExit(
                () -> {
                    run.interrupted = true;
                    run.session.cancel();
                });
        System.exit(run.execute(Path.of(arguments[0])));
    }

    /** Stops at the first statement that fails. Returns the exit status. */
    int execute(Path file) {
        List<Script.Statement> statements;
        try {
            statements = Script.read(file);
        } catch (Script.MalformedException e) {
            return fail(file, e.line, e.getMessage());
        }
        for (Script.Statement statement : statements) {
            try {
                session.execute(statement);
            } catch (Exception | LinkageError | AssertionError | VirtualMachineError e) {
                return fail(file, statement.line(), statement.describe(e));
            }
        }
        return 0;
    }

    private int fail(Path file, int line, String message) {
        if (!interrupted) {
            err.println("millrace: " + Script.place(file, line) + ": " + message);
        }
        return 1;
    }
}
