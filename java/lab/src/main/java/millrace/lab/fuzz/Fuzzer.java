package millrace.lab.fuzz;

import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import millrace.lab.data.Column;
import millrace.lab.data.Dice;
import millrace.lab.data.Mood;
import millrace.lab.data.Types;
import millrace.lab.data.Values;
import millrace.lab.engine.Calc;
import millrace.lab.engine.Session;
import millrace.lab.engine.Settings;
import millrace.lab.grammar.Expression;
import millrace.lab.grammar.Generator;
import millrace.lab.grammar.Signature;
import millrace.lab.grammar.Variants;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.types.Either;

/**
 * Works in rounds of expressions that are planned together. Those on which the engines agree become
 * operands in later rounds, which is how their types are known. Nothing depends on the clock.
 */
final class Fuzzer {
    private static final int ROUND_SIZE = 40;
    private static final int MAX_VARIANTS = 500;
    private static final int MAX_OPERANDS = 1000;
    private static final List<String> ZONES =
            List.of(
                    "UTC",
                    "UTC",
                    "Europe/Berlin",
                    "America/New_York",
                    "America/Sao_Paulo",
                    "Asia/Kolkata",
                    "Asia/Shanghai",
                    "Australia/Lord_Howe",
                    "Pacific/Apia",
                    "Africa/Monrovia",
                    "Europe/Dublin",
                    "GMT+08:00",
                    "GMT-03:30");

    private record Candidate(Expression.Call call, Session.Parsed parsed) {}

    private record Operand(Expression.Call call, LogicalType type, boolean isNative) {}

    private enum Verdict {
        NATIVE,
        PARTLY_JVM,
        UNUSABLE
    }

    private final Judge judge;
    private final Session session;
    private final Report report;
    private final Dice dice;
    private final Generator generator;
    private final int depth;
    private final List<Signature> chosen;
    private final List<Variants> roots;
    private final List<Variants> all;
    private final Deque<Variants.Variant> sweep = new ArrayDeque<>();
    private final List<Operand> operands = new ArrayList<>();

    private int rounds;

    /**
     * @param chosen the outermost calls. Differences in the others only keep those from being
     *     operands.
     */
    Fuzzer(
            Judge judge,
            Report report,
            long seed,
            int depth,
            List<Signature> all,
            List<Signature> chosen) {
        this.judge = judge;
        this.report = report;
        this.depth = depth;
        this.chosen = chosen;
        this.all = all.stream().map(Variants::new).toList();
        roots = chosen.stream().map(Variants::new).toList();
        session = judge.session;
        dice = new Dice(seed);
        generator = new Generator(session, dice);
    }

    /** Takes the signatures by turns, so that a short run reaches them all. */
    void addSweep() {
        List<List<Variants.Variant>> lists = new ArrayList<>();
        roots.forEach(variants -> lists.add(variants.sweep(MAX_VARIANTS, dice)));
        for (int i = 0; i < MAX_VARIANTS; i++) {
            for (List<Variants.Variant> list : lists) {
                if (i < list.size()) {
                    sweep.add(list.get(i));
                }
            }
        }
    }

    int leftToSweep() {
        return sweep.size();
    }

    /** Every fourth round is random even before the sweep ends. */
    void runRound() {
        boolean sweeping = !sweep.isEmpty() && (depth == 1 || ++rounds % 4 != 0);
        Settings settings = new Settings(ZoneId.of(dice.pick(ZONES)), dice.oneIn(4));
        session.use(settings);
        List<Candidate> candidates = new ArrayList<>();
        for (int i = 0; i < ROUND_SIZE; i++) {
            if (sweeping && !sweep.isEmpty()) {
                generate(sweep.remove(), type -> Optional.empty()).ifPresent(candidates::add);
            } else {
                List<Variants> from = depth > 1 && dice.oneIn(4) ? all : roots;
                generate(dice.pick(from).random(dice), this::operand).ifPresent(candidates::add);
            }
        }
        optimizeAndJudge(candidates, settings);
        for (int i = 0; !sweeping && depth > 1 && i < 2 && !operands.isEmpty(); i++) {
            judgeTogether(settings);
        }
    }

    private Optional<Expression> operand(LogicalType type) {
        if (dice.oneIn(3)) {
            return Optional.empty();
        }
        List<Operand> fitting =
                operands.stream()
                        .filter(o -> Types.areAlike(o.type, type) && o.call.depth() < depth)
                        .toList();
        return fitting.isEmpty() ? Optional.empty() : Optional.of(dice.pick(fitting).call);
    }

    private Optional<Candidate> generate(
            Variants.Variant variant, Function<LogicalType, Optional<Expression>> nested) {
        String sql = variant.signature.sql;
        try {
            Expression.Call call = judge.watchdog.runStock(() -> generator.random(variant, nested));
            sql = call.sql();
            Candidate candidate = parse(call);
            if (KnownDifferences.mislabelsScale(candidate.parsed.calc())) {
                return Optional.of(parse(call.castToString()));
            }
            return Optional.of(candidate);
        } catch (Unjudgeable e) {
            skip(variant.signature, sql, e);
            return Optional.empty();
        }
    }

    private Candidate parse(Expression.Call call) throws Unjudgeable {
        return judge.watchdog.runStock(
                () -> {
                    Session.Parsed parsed = session.parse(call.sql(), call.columns());
                    parsed.type(); // Throws for a type that Flink has no values of.
                    return new Candidate(call, parsed);
                });
    }

    private void optimizeAndJudge(List<Candidate> candidates, Settings settings) {
        List<Session.Parsed> parsed = candidates.stream().map(Candidate::parsed).toList();
        List<Either<Calc, Throwable>> calcs;
        try {
            calcs = judge.watchdog.runStock(() -> session.optimize(parsed));
        } catch (Unjudgeable e) {
            calcs = Collections.nCopies(parsed.size(), Either.Right(e));
        }
        for (int i = 0; i < calcs.size(); i++) {
            Candidate candidate = candidates.get(i);
            if (calcs.get(i).isLeft()) {
                if (!KnownDifferences.meetsAnOldBug(calcs.get(i).left())) {
                    judgeAlone(candidate, calcs.get(i).left(), settings);
                }
            } else {
                skip(
                        candidate.call.signature(),
                        candidate.call.sql(),
                        new Unjudgeable(calcs.get(i).right()));
            }
        }
    }

    private void judgeAlone(Candidate candidate, Calc calc, Settings settings) {
        Expression.Call call = candidate.call;
        LogicalType type = candidate.parsed.type();
        Verdict verdict = judge(new Query(List.of(call), null, settings), calc);
        if (verdict == Verdict.UNUSABLE || call.signature().varies) {
            return;
        }
        if (type.is(LogicalTypeRoot.BOOLEAN) && chosen.contains(call.signature())) {
            judge(new Query(List.of(), call, settings), session.asFilter(calc));
        }
        Operand operand = new Operand(call, type, verdict == Verdict.NATIVE);
        if (operands.size() < MAX_OPERANDS) {
            operands.add(operand);
        } else {
            operands.set(dice.nextInt(MAX_OPERANDS), operand);
        }
    }

    /** A call beside some of its own operands and other calls, behind a real WHERE. */
    private void judgeTogether(Settings settings) {
        Expression.Call first = dice.pick(operands).call;
        List<Expression> projection = new ArrayList<>();
        first.nodes()
                .filter(node -> node != first && node.depth() > 0 && dice.nextBoolean())
                .forEach(projection::add);
        for (int others = dice.nextInt(3); others > 0; others--) {
            projection.add(dice.pick(operands).call);
        }
        projection.add(first);
        Collections.shuffle(projection, dice);
        List<Operand> conditions =
                operands.stream().filter(o -> o.type.is(LogicalTypeRoot.BOOLEAN)).toList();
        Expression.Call condition =
                conditions.isEmpty() || dice.oneIn(4) ? null : dice.pick(conditions).call;
        if (condition != null) {
            condition.operands().stream().filter(node -> node.depth() > 0).forEach(projection::add);
        }
        Query query = new Query(projection, condition, settings);
        try {
            Calc calc = judge.plan(query);
            if (!KnownDifferences.meetsAnOldBug(calc)
                    && !KnownDifferences.mislabelsScale(calc)
                    && !KnownDifferences.misplacesFields(calc)) {
                judge(query, calc);
            }
        } catch (Unjudgeable e) {
            skip(first.signature(), query.sql(), e);
        }
    }

    private Verdict judge(Query query, Calc calc) {
        Signature signature =
                query.roots().flatMap(Expression::signatures).findFirst().orElseThrow();
        boolean reported = chosen.contains(signature);
        Dice rowDice = new Dice(dice.nextLong());
        Optional<Difference> difference = Optional.empty();
        List<String> inJvm;
        try (Trial trial = judge.open(query, calc)) {
            inJvm = trial.jvmExpressions();
            for (Mood mood : Mood.values()) {
                if (difference.isEmpty()) {
                    difference = trial.compare(rows(query, calc, mood, rowDice));
                }
                if (mood == Mood.ORDINARY
                        && trial.defersGoodRows()
                        && reported
                        && isOneCall(query)) {
                    report.addDeferring(query);
                }
            }
        } catch (Unjudgeable e) {
            skip(signature, query.sql(), e);
            return Verdict.UNUSABLE;
        }
        if (reported) {
            report.addCompared(query, inJvm.isEmpty());
            if (!inJvm.isEmpty() && shouldBeNative(query)) {
                report.addInJvm(query, inJvm);
            }
            difference
                    .map(found -> new Shrinker.Finding(query, calc, found))
                    .filter(report::addDifference)
                    .ifPresent(finding -> report.print(Shrinker.shrink(judge, finding)));
        }
        return difference.isPresent()
                ? Verdict.UNUSABLE
                : inJvm.isEmpty() ? Verdict.NATIVE : Verdict.PARTLY_JVM;
    }

    private static boolean isOneCall(Query query) {
        return query.roots().flatMap(Expression::signatures).count() == 1;
    }

    /** Whether it is one call without a mark, whose operands are known to be native. */
    private boolean shouldBeNative(Query query) {
        if (query.projection().size() != 1 || query.condition() != null) {
            return false;
        }
        Expression.Call call = (Expression.Call) query.projection().get(0);
        return call.signatures().allMatch(signature -> signature.jvmCondition == null)
                && call.operands().stream()
                        .filter(operand -> operand.depth() > 0)
                        .allMatch(
                                operand ->
                                        operands.stream()
                                                .anyMatch(o -> o.call == operand && o.isNative));
    }

    private static List<Object[]> rows(Query query, Calc calc, Mood mood, Dice dice) {
        int count =
                switch (mood) {
                    case ORDINARY -> dice.between(1, 12);
                    case BOUNDARIES ->
                            dice.oneIn(40) ? dice.between(250, 1100) : dice.between(10, 40);
                    case BOUNDARIES_AND_NULLS -> dice.between(30, 80);
                };
        Values values = new Values(dice, query.settings().zone(), mood);
        List<Column> columns = query.columns();
        List<Values.Typed> literals = query.literals();
        boolean extraDigits = !KnownDifferences.collectsValues(calc);
        List<Object[]> rows = new ArrayList<>();
        while (rows.size() < count) {
            rows.add(values.row(columns, literals, extraDigits));
        }
        return rows;
    }

    private void skip(Signature signature, String sql, Unjudgeable why) {
        if (chosen.contains(signature)) {
            report.addSkipped(signature, sql, why);
        }
    }
}
