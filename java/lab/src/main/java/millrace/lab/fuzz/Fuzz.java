package millrace.lab.fuzz;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import millrace.lab.Arguments;
import millrace.lab.Console;
import millrace.lab.engine.Session;
import millrace.lab.grammar.Signature;
import millrace.lab.grammar.SignatureFile;

/** {@code ./millrace fuzz}. It fails if the engines differ, or if nothing was compared. */
public final class Fuzz {
    /** Not 1, which a JVM that crashes exits with. */
    private static final int FAILED = 2;

    private static final int MAX_SKIPPED_AT_FIRST = 1000;

    private Fuzz() {}

    public static void main(String[] words) {
        Arguments arguments = new Arguments(words);
        PrintStream out = Console.takeOver();
        List<Signature> all = SignatureFile.readAll();
        List<Signature> chosen =
                all.stream()
                        .filter(s -> s.family.matches(arguments.text("family")))
                        .filter(s -> s.name.matches(arguments.text("only")))
                        .toList();
        if (chosen.isEmpty()) {
            System.err.println("millrace: No signature matches.");
            System.exit(FAILED);
        }
        long seed = arguments.number("seed", 0);
        out.printf("Seed %d, %d signatures.%n", seed, chosen.size());

        Report report = new Report(out);
        Judge judge = new Judge(Path.of(arguments.text("current")), Session::ours);
        Fuzzer fuzzer =
                new Fuzzer(judge, report, seed, (int) arguments.number("depth", 1), all, chosen);
        if (!arguments.text("family").equals(".*") || !arguments.text("only").equals(".*")) {
            fuzzer.addSweep();
        }
        int toSweep = fuzzer.leftToSweep();
        long count = arguments.number("count", Long.MAX_VALUE);
        long nanos = TimeUnit.SECONDS.toNanos(arguments.number("seconds", Long.MAX_VALUE));
        long start = System.nanoTime();
        while (report.compared() < count
                && System.nanoTime() - start < nanos
                && (report.compared() > 0 || report.skipped() < MAX_SKIPPED_AT_FIRST)) {
            fuzzer.runRound();
        }
        report.printSummary();
        if (toSweep > 0) {
            out.printf("Swept %d of %d forms.%n", toSweep - fuzzer.leftToSweep(), toSweep);
        }
        out.printf("That was seed %d.%n", seed);
        System.exit(report.differing() == 0 && report.compared() > 0 ? 0 : FAILED);
    }
}
