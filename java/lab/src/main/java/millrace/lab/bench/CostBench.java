package millrace.lab.bench;

import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.lab.Arguments;
import millrace.lab.Console;
import millrace.lab.data.Column;
import millrace.lab.data.Dice;
import millrace.lab.engine.Calc;
import millrace.lab.engine.NativeCalc;
import millrace.lab.engine.Session;
import millrace.lab.engine.Settings;
import millrace.lab.grammar.Expression;
import millrace.lab.grammar.Generator;
import millrace.lab.grammar.Signature;
import millrace.lab.grammar.SignatureFile;
import millrace.lab.grammar.Variants;
import millrace.planner.Costs;
import millrace.planner.Costs.Step;
import millrace.runtime.edge.BatchBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.util.function.ThrowingRunnable;

/**
 * {@code ./millrace bench --costs}: the table of {@link Costs}. docs/benchmark.md has the method.
 */
public final class CostBench {
    private record Case(Signature signature, Calc calc, List<Column> columns, NativeCalc ours) {
        int calls() {
            return callsIn(calc.projection().get(0));
        }
    }

    /** One of each kind that {@link Costs} tells apart, but for integers. */
    private static final List<String> TYPES =
            List.of(
                    "DOUBLE",
                    "DECIMAL(12, 2)",
                    "DATE",
                    "TIMESTAMP(3)",
                    "TIMESTAMP_LTZ(3)",
                    "STRING",
                    "ARRAY<INT>",
                    "ROW<a INT>");

    /** In a longer expression, the other calls' noise would pass for one call's saving. */
    private static final int MOST_CALLS = 2;

    private static final int FIELDS = 8;
    private static final int ROUNDS_OF_A_STEP = 3;
    private static final int VARIANTS_OF_A_CAST = 12;

    private final PrintStream out = Console.takeOver();
    private final Session session = new Session(Map.of());
    private final Map<String, Double> nanos = new TreeMap<>();
    private final Costs known = new Costs(nanos);

    public static void main(String[] words) throws Exception {
        CostBench bench = new CostBench();
        bench.session.use(new Settings(ZoneId.of("Europe/Berlin"), false));
        bench.measureSteps();
        bench.measureCalls();
        Path file = Path.of(new Arguments(words).text("file"));
        Files.write(file, bench.nanos.keySet().stream().map(bench::lineOf).toList());
        bench.out.println("Wrote " + file);
        System.exit(0);
    }

    private String lineOf(String name) {
        return String.format(Locale.ROOT, "%s\t%.1f", name, nanos.get(name));
    }

    private void record(String name, double cost) {
        nanos.put(name, Math.max(0, cost));
        out.println(lineOf(name));
    }

    /** A row's own cost and a number's come from the line through two widths. */
    private void measureSteps() throws Exception {
        LogicalType number = new IntType();
        List<LogicalType> types = new ArrayList<>();
        TYPES.forEach(
                name -> types.add(LogicalTypeParser.parse(name, getClass().getClassLoader())));
        // A job's edges have seen several types, which the JIT then cannot specialize for.
        for (LogicalType type : types) {
            timeSteps(type, 1);
        }
        Map<Step, Double> narrow = leastOfSteps(number, 1);
        Map<Step, Double> wide = leastOfSteps(number, FIELDS);
        for (Step step : Step.values()) {
            double field = (wide.get(step) - narrow.get(step)) / (FIELDS - 1);
            record(step.ofField(number), field);
            record(step.ofRow(), narrow.get(step) - field);
        }
        for (LogicalType type : types) {
            RowType row = RowType.of(Collections.nCopies(FIELDS, type).toArray(LogicalType[]::new));
            leastOfSteps(type, FIELDS)
                    .forEach(
                            (step, time) -> {
                                double rest = known.of(step, row, BatchBuilder.EVERYTHING);
                                record(step.ofField(type), (time - rest) / FIELDS);
                            });
        }
    }

    /** Every call's figure rests on these, and noise only ever adds to a time. */
    private Map<Step, Double> leastOfSteps(LogicalType type, int fields) throws Exception {
        Map<Step, Double> least = new EnumMap<>(Step.class);
        for (int round = 0; round < ROUNDS_OF_A_STEP; round++) {
            timeSteps(type, fields).forEach((step, time) -> least.merge(step, time, Math::min));
        }
        return least;
    }

    private Map<Step, Double> timeSteps(LogicalType type, int fields) throws Exception {
        List<Column> columns =
                IntStream.range(0, fields)
                        .mapToObj(i -> new Column("c" + i, type, false, List.of()))
                        .toList();
        String names = columns.stream().map(Column::name).collect(Collectors.joining(", "));
        Calc calc = session.plan("SELECT " + names + " FROM t", columns);
        Workload workload = new Workload(session, calc, columns);
        Workload.Times times = workload.timeBoth();
        return Map.of(
                Step.READ, times.stock() - times.ours(),
                Step.IN, workload.timeIn(times.form()),
                Step.OUT, workload.timeOut());
    }

    /** Short expressions come first, so that a longer one finds its other calls measured. */
    private void measureCalls() {
        List<Case> cases = new ArrayList<>();
        for (Signature signature : SignatureFile.readAll()) {
            for (Variants.Variant variant : variantsOf(signature)) {
                attempt(signature, () -> cases.add(plan(variant)));
            }
        }
        cases.removeIf(each -> each.calls() > MOST_CALLS);
        cases.sort(Comparator.comparing(Case::calls));
        cases.forEach(each -> attempt(each.signature(), () -> measure(each)));
    }

    private static int callsIn(RexNode expression) {
        return expression instanceof RexCall call
                ? 1 + call.getOperands().stream().mapToInt(CostBench::callsIn).sum()
                : 0;
    }

    private static List<Variants.Variant> variantsOf(Signature signature) {
        if (!signature.benchmarked || signature.jvmCondition != null) {
            return List.of();
        }
        Variants variants = new Variants(signature);
        List<Variants.Variant> chosen = new ArrayList<>(List.of(variants.ordinary()));
        if (signature.name.endsWith("CAST")) {
            chosen.addAll(variants.sweep(VARIANTS_OF_A_CAST, new Dice(0)));
        }
        return chosen;
    }

    /** Some signatures are there to make a kernel hand its rows to Flink. */
    private void attempt(Signature signature, ThrowingRunnable<Exception> work) {
        try {
            work.run();
        } catch (Exception e) {
            String cause = e.toString().lines().findFirst().orElse("");
            out.println("Not measured: " + signature + ": " + cause);
        }
    }

    private Case plan(Variants.Variant variant) {
        Expression.Call call = new Generator(session, new Dice(0)).ordinary(variant);
        Calc calc = session.plan("SELECT " + call.sql() + " FROM t", call.columns());
        return new Case(variant.signature, calc, call.columns(), session.ours(calc));
    }

    /** If only the outermost call has no figure yet, it gets what the rest does not explain. */
    private void measure(Case each) throws Exception {
        List<String> calls = each.ours().kernelCalls();
        List<String> unknown = calls.stream().filter(name -> !nanos.containsKey(name)).toList();
        if (unknown.size() != 1 || !unknown.get(0).equals(calls.get(calls.size() - 1))) {
            return;
        }
        Workload.Times times = new Workload(session, each.calc(), each.columns()).timeBoth();
        double explained =
                known.of(Step.READ, each.calc().input(), each.ours().inputDemand())
                        + calls.stream().filter(nanos::containsKey).mapToDouble(nanos::get).sum();
        record(unknown.get(0), times.stock() - times.ours() - explained);
    }
}
