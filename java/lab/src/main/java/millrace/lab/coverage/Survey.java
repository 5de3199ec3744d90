package millrace.lab.coverage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import millrace.lab.data.Dice;
import millrace.lab.engine.Calc;
import millrace.lab.engine.Session;
import millrace.lab.grammar.Expression;
import millrace.lab.grammar.Generator;
import millrace.lab.grammar.Signature;
import millrace.lab.grammar.Variants;
import org.apache.flink.types.Either;

/** Plans some calls of each signature, always the same, and notes where they would run. */
final class Survey {
    private static final int CALLS_PER_SIGNATURE = 6;
    private static final int CALLS_PER_SELECT = 60;

    private record Sample(Expression.Call call, Session.Parsed parsed) {}

    private final Session session =
            new Session(Map.of("table.generated-code.max-length", "1000000"));
    private final Dice dice = new Dice(0);
    private final Generator generator = new Generator(session, dice);
    private final Set<Signature> runnable = new HashSet<>();
    private final Map<Signature, String> inJvm = new HashMap<>();

    Survey(List<Signature> signatures) {
        List<Sample> samples = new ArrayList<>();
        signatures.forEach(signature -> samples.addAll(samplesOf(signature)));
        for (int from = 0; from < samples.size(); from += CALLS_PER_SELECT) {
            List<Sample> some =
                    samples.subList(from, Math.min(samples.size(), from + CALLS_PER_SELECT));
            List<Either<Calc, Throwable>> calcs =
                    session.optimize(some.stream().map(Sample::parsed).toList());
            for (int i = 0; i < some.size(); i++) {
                if (calcs.get(i).isLeft()) {
                    note(some.get(i).call, calcs.get(i).left());
                }
            }
        }
    }

    boolean stockRuns(Signature signature) {
        return runnable.contains(signature);
    }

    /** One of its calls that has no kernel. */
    Optional<String> jvmExample(Signature signature) {
        return Optional.ofNullable(inJvm.get(signature));
    }

    private List<Sample> samplesOf(Signature signature) {
        dice.setSeed(signature.sql.hashCode());
        Variants variants = new Variants(signature);
        List<Variants.Variant> swept = variants.sweep(CALLS_PER_SIGNATURE, dice);
        List<Sample> samples = new ArrayList<>();
        for (int i = 0; i < CALLS_PER_SIGNATURE; i++) {
            try {
                Expression.Call call =
                        i == 0
                                ? generator.ordinary(variants.ordinary())
                                : generator.typical(
                                        i <= swept.size()
                                                ? swept.get(i - 1)
                                                : variants.random(dice));
                samples.add(new Sample(call, session.parse(call.sql(), call.columns())));
            } catch (RuntimeException | AssertionError invalid) {
                // A signature may cover more types than Flink takes.
            }
        }
        return samples;
    }

    private void note(Expression.Call call, Calc calc) {
        String jvmWork;
        try {
            jvmWork = String.join(", ", session.ours(calc).jvmExpressions());
        } catch (Exception | AssertionError e) {
            jvmWork = e.toString();
        }
        Signature signature = call.signature();
        if ((!jvmWork.isEmpty() || !stockRuns(signature)) && stockCompiles(calc)) {
            runnable.add(signature);
            if (!jvmWork.isEmpty()) {
                inJvm.putIfAbsent(signature, jvmWork + " over " + calc.input());
            }
        }
    }

    private boolean stockCompiles(Calc calc) {
        try {
            session.stock(calc, row -> {});
            return true;
        } catch (Exception | AssertionError e) {
            return false;
        }
    }
}
