package millrace.cli.verify;

import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import millrace.cli.ChildJvm;
import millrace.cli.Failures;
import millrace.cli.Scratch;
import millrace.cli.Script;
import millrace.cli.verify.Judgement.Outcome;
import org.apache.flink.util.InstantiationUtil;

/**
 * {@code millrace verify}. Takes Millrace's jar, which is not on this JVM's class path, a script,
 * and options as {@code key=value}. Each engine runs the script in a JVM like this one.
 */
public final class Verify {
    /** A connector that is in Millrace's jar, which stock Flink then needs too. */
    private static final String OWN_CONNECTOR = "delta-kernel";

    private static final Duration TELLING_CPU = Duration.ofSeconds(60);

    private final String jar;
    private final Path file;
    private final List<String> options;
    private final Path scratch;
    private final PrintStream out = System.out;
    private final long endMillis = System.currentTimeMillis();

    private boolean stockNeedsJar;
    private List<JobRun> repeated;
    private Outcome worst = Outcome.IDENTICAL;
    private volatile Process running;

    private Verify(List<String> arguments, Path scratch) {
        jar = arguments.get(0);
        file = Path.of(arguments.get(1));
        options = arguments.subList(2, arguments.size());
        this.scratch = scratch;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Scratch scratch = new Scratch();
        Verify verify = new Verify(List.of(arguments), scratch.folder());
        scratch.deleteAtExit(verify::stop);
        try {
            verify.execute();
        } catch (Script.MalformedException e) {
            verify.fail(e.line, e.getMessage());
        } catch (IOException e) {
            verify.fail(0, Failures.describe(e));
        }
        System.exit(verify.worst.status);
    }

    private void execute() throws IOException, InterruptedException {
        stockNeedsJar = Script.read(file).stream().anyMatch(s -> s.sql().contains(OWN_CONNECTOR));
        List<JobRun> stock = run(false);
        if (stock.isEmpty()) {
            fail(0, "The script has no query and no insertion.");
            return;
        }
        if (stock.stream().allMatch(job -> job.failure() != null)) {
            stock.forEach(job -> fail(job.line(), job.failure()));
            return;
        }
        List<JobRun> own = run(true);
        if (own.size() != stock.size()) {
            own.stream().filter(job -> job.failure() != null).forEach(this::failOnMillrace);
            fail(0, "The engines did not get through the same statements.");
            return;
        }
        for (int job = 0; job < stock.size(); job++) {
            report(job, stock.get(job), own.get(job));
        }
    }

    private void report(int job, JobRun stock, JobRun own)
            throws IOException, InterruptedException {
        if (stock.failure() != null) {
            fail(stock.line(), stock.failure());
            return;
        }
        if (own.failure() != null) {
            failOnMillrace(own);
            return;
        }
        String engine = own.fallback() == null ? "native" : "fallback: " + own.fallback();
        out.println(Script.place(file, stock.line()) + ": " + engine);
        for (int i = 0; i < stock.outputs().size(); i++) {
            int sink = i;
            JobRun.Output output = stock.outputs().get(sink);
            Judgement judgement =
                    Judgement.of(output, own.outputs().get(sink), () -> repeat(job).get(sink));
            out.println("  " + output.name() + ": " + String.join("\n    ", judgement.lines()));
            note(judgement.outcome());
        }
        printCosts(stock.cost(), own.cost());
    }

    private void printCosts(JobRun.Cost stock, JobRun.Cost own) {
        out.printf("  %-18s%10s%10s%18s%n", "", "stock", "Millrace", "stock / Millrace");
        printCost("CPU (s)", seconds(stock.cpu()), seconds(own.cpu()));
        printCost("time (s)", seconds(stock.wall()), seconds(own.wall()));
        printCost("peak memory (MiB)", stock.peakBytes() / 0x1p20, own.peakBytes() / 0x1p20);
        if (stock.cpu().compareTo(TELLING_CPU) < 0) {
            out.println("  So short a run mostly measures the JVM's start. More input shows more.");
        }
        out.println();
    }

    private void printCost(String name, double stock, double own) {
        out.printf(Locale.ROOT, "  %-18s%10.1f%10.1f%18.2f%n", name, stock, own, stock / own);
    }

    private static double seconds(Duration time) {
        return time.toNanos() / 1e9;
    }

    private List<JobRun.Output> repeat(int job) throws IOException, InterruptedException {
        if (repeated == null) {
            System.err.println("millrace: Repeating stock Flink, to see what is deterministic");
            repeated = run(false);
        }
        if (job >= repeated.size() || repeated.get(job).failure() != null) {
            throw new IOException(
                    "A job that had run on stock Flink failed there the second time.");
        }
        return repeated.get(job).outputs();
    }

    private List<JobRun> run(boolean isNative) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(scratch, "run");
        String classPath = System.getProperty("java.class.path");
        List<String> arguments = new ArrayList<>();
        arguments.add(isNative ? "millrace" : "stock");
        arguments.addAll(List.of(file.toString(), folder.toString(), String.valueOf(endMillis)));
        arguments.addAll(options);
        List<String> command =
                ChildJvm.command(
                        List.of("-Djava.io.tmpdir=" + folder),
                        (isNative || stockNeedsJar ? jar + File.pathSeparator : "") + classPath,
                        EngineRun.class,
                        arguments);
        running =
                new ProcessBuilder(command)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
        int status = running.waitFor();
        if (status != 0) {
            throw new IOException("The JVM that ran the script ended with status " + status + ".");
        }
        try {
            return InstantiationUtil.deserializeObject(
                    Files.readAllBytes(folder.resolve(EngineRun.RESULTS)),
                    getClass().getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    private void stop() {
        if (running != null) {
            running.destroyForcibly().onExit().join();
        }
    }

    private void failOnMillrace(JobRun job) {
        out.println(Script.place(file, job.line()) + ": DIFFERENT: only Millrace failed");
        out.println("  " + job.failure());
        note(Outcome.DIFFERENT);
    }

    private void fail(int line, String message) {
        System.err.println("millrace: " + Script.place(file, line) + ": " + message);
        note(Outcome.FAILED);
    }

    private void note(Outcome outcome) {
        worst = outcome.compareTo(worst) > 0 ? outcome : worst;
    }
}
