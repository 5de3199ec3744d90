package millrace.lab.bench;

import java.io.PrintStream;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import millrace.lab.Arguments;
import millrace.lab.Console;
import millrace.lab.data.Dice;
import millrace.lab.engine.Calc;
import millrace.lab.engine.Session;
import millrace.lab.engine.Settings;
import millrace.lab.grammar.Expression;
import millrace.lab.grammar.Generator;
import millrace.lab.grammar.Signature;
import millrace.lab.grammar.SignatureFile;
import millrace.lab.grammar.Variants;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/** {@code ./millrace bench --functions}. docs/benchmark.md has the method. */
public final class FunctionBench {
    private final PrintStream out = Console.takeOver();
    private final Session session = new Session(Map.of());
    private final Map<String, Double> ratios = new LinkedHashMap<>();
    private final List<String> folded = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    private FunctionBench() {
        session.use(new Settings(ZoneId.of("Europe/Berlin"), false));
    }

    public static void main(String[] words) {
        String only = new Arguments(words).text("only");
        Map<String, Signature> cases = new LinkedHashMap<>();
        Map<String, Signature> leftOut = new LinkedHashMap<>();
        for (Signature signature : SignatureFile.readAll()) {
            if (signature.name.matches(only)) {
                boolean timed = signature.benchmarked && signature.jvmCondition == null;
                (timed ? cases : leftOut).putIfAbsent(signature.name, signature);
            }
        }
        leftOut.keySet().removeAll(cases.keySet());
        if (cases.isEmpty()) {
            System.err.println("millrace: No function with a kernel matches.");
            System.exit(1);
        }
        FunctionBench bench = new FunctionBench();
        bench.out.println("| Function | Call | Flink ns/row | Millrace ns/row | Ratio |");
        bench.out.println("| --- | --- | ---: | ---: | ---: |");
        cases.values().forEach(bench::measure);
        bench.summarize(List.copyOf(leftOut.keySet()));
        System.exit(bench.failures.isEmpty() ? 0 : 1);
    }

    private void measure(Signature signature) {
        try {
            Expression.Call call =
                    new Generator(session, new Dice(0))
                            .ordinary(new Variants(signature).ordinary());
            Calc calc = session.plan("SELECT " + call.sql() + " FROM t", call.columns());
            RexNode planned = calc.projection().get(0);
            if (planned instanceof RexLiteral || planned instanceof RexInputRef) {
                folded.add(signature.name);
                return;
            }
            Workload.Times times = new Workload(session, calc, call.columns()).timeBoth();
            double ratio = times.stock() / times.ours();
            ratios.put(signature.name, ratio);
            out.printf(
                    Locale.ROOT,
                    "| `%s` | `%s` | %.1f | %.2f | %.2fx |%n",
                    signature.name.replace("|", "\\|"),
                    withTypes(call).replace("|", "\\|"),
                    times.stock(),
                    times.ours(),
                    ratio);
        } catch (Exception e) {
            failures.add(signature + ": " + e.toString().lines().findFirst().orElse(""));
        }
    }

    private static String withTypes(Expression.Call call) {
        Expression typed = call;
        for (var column : call.columns()) {
            typed =
                    typed.replace(
                            new Expression.Field(column),
                            new Expression.Text(column.type().asSummaryString(), null));
        }
        return typed.sql();
    }

    private void summarize(List<String> leftOut) {
        double mean =
                Math.exp(
                        ratios.values().stream()
                                .mapToDouble(Math::log)
                                .average()
                                .orElse(Double.NaN));
        out.printf(Locale.ROOT, "%nGeometric mean of %d functions: %.2fx%n", ratios.size(), mean);
        list("Under 1x", ratios.keySet().stream().filter(name -> ratios.get(name) < 1).toList());
        list("Not timed, as the optimizer leaves no call", folded);
        list("Not timed, by their marks", leftOut);
        failures.forEach(failure -> out.println("FAILED " + failure));
    }

    private void list(String title, List<String> names) {
        if (!names.isEmpty()) {
            out.println(title + ": " + String.join(", ", names));
        }
    }
}
