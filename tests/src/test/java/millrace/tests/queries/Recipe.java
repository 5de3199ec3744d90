package millrace.tests.queries;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import millrace.tests.harness.Comparison;

/** All that decides one trial, in parts that can be taken away. */
record Recipe(int seed, int rows, List<Step> steps, Map<String, String> options, Restore restore) {
    private static final int MOST_OPERATORS = 4;
    private static final String PARALLELISM = "parallelism.default";
    private static final String MINI_BATCH = "table.exec.mini-batch.enabled";
    private static final String NORMALIZE = "table.exec.source.cdc-events-duplicate";

    record Step(Operator operator, int seed) {}

    /** What a recipe comes to. */
    record Query(List<String> setUp, List<String> tables, String sql, Comparison compare) {}

    static Recipe random(long seed) {
        Dice dice = new Dice(seed);
        Recipe recipe =
                new Recipe(
                        dice.seed(),
                        dice.between(20, 300),
                        new ArrayList<>(),
                        options(dice),
                        Restore.random(dice));
        for (int count = dice.between(1, MOST_OPERATORS); count > 0; count--) {
            Relation top = recipe.build(new Script(recipe));
            List<Operator> fitting =
                    Arrays.stream(Operator.values()).filter(it -> it.fits.test(top)).toList();
            recipe.steps.add(new Step(dice.any(fitting), dice.seed()));
        }
        return recipe;
    }

    private static Map<String, String> options(Dice dice) {
        Map<String, String> options = new TreeMap<>();
        options.put("state.backend.type", dice.any("hashmap", "hashmap", "rocksdb"));
        options.put("millrace.batch-size", dice.any("1", "3", "64", "4096"));
        options.put("pipeline.object-reuse", dice.any("false", "true"));
        options.put("table.local-time-zone", dice.any("UTC", "Asia/Kolkata", "America/St_Johns"));
        options.put(
                "table.optimizer.agg-phase-strategy", dice.any("AUTO", "ONE_PHASE", "TWO_PHASE"));
        if (dice.oneIn(6)) {
            options.put("millrace.memory-budget", "1 kb");
        }
        if (dice.oneIn(6)) {
            options.put("table.exec.state.ttl", "1 d");
        }
        if (dice.oneIn(6)) {
            options.put(NORMALIZE, "true");
        }
        if (dice.oneIn(2)) {
            options.put("execution.checkpointing.incremental", "true");
        }
        if (dice.oneIn(4)) {
            options.put(PARALLELISM, dice.any("2", "3"));
        }
        if (dice.oneIn(4)) {
            options.put(MINI_BATCH, "true");
            options.put("table.exec.mini-batch.allow-latency", dice.any("5 ms", "1 s"));
            options.put("table.exec.mini-batch.size", dice.any("3", "50"));
            options.put("table.optimizer.distinct-agg.split.enabled", dice.any("false", "true"));
        }
        return options;
    }

    boolean isParallel() {
        return options.containsKey(PARALLELISM);
    }

    /** Whether Flink normalizes each changelog, which then needs a key. */
    boolean normalizes() {
        return options.containsKey(NORMALIZE);
    }

    /** What changes at the restore. From a parallelism of 1, Flink would cut other chains. */
    Map<String, String> rescaling() {
        return isParallel() ? Map.of(PARALLELISM, String.valueOf(2 + rows % 2)) : Map.of();
    }

    /** Whether stock Flink hands the first operator its rows and watermarks in one order. */
    boolean isOrdered() {
        return !isParallel() && !options.containsKey(MINI_BATCH);
    }

    Query query() {
        Script script = new Script(this);
        Relation top = build(script);
        return new Query(script.statements(), script.tables(), script.query(top), top.certainty());
    }

    /** Those that each lack one part of this. */
    List<Recipe> simpler() {
        List<Recipe> simpler = new ArrayList<>();
        if (restore != Restore.NONE) {
            simpler.add(new Recipe(seed, rows, steps, options, Restore.NONE));
        }
        for (int i = steps.size() - 1; i >= 0 && steps.size() > 1; i--) {
            List<Step> fewer = new ArrayList<>(steps);
            fewer.remove(i);
            simpler.add(new Recipe(seed, rows, fewer, options, restore));
        }
        if (rows > 4) {
            simpler.add(new Recipe(seed, rows / 2, steps, options, restore));
        }
        for (String key : options.keySet()) {
            Map<String, String> fewer = new TreeMap<>(options);
            fewer.remove(key);
            simpler.add(new Recipe(seed, rows, steps, fewer, restore));
        }
        return simpler;
    }

    /** In the form of tests/cases. */
    String asCase() {
        Query query = query();
        return "%s;%n%n-- query: fuzzed compare=%s%n%s%s;%n"
                .formatted(
                        String.join(";\n", query.setUp),
                        query.compare,
                        restore.asComment(),
                        query.sql);
    }

    /** A step that no longer fits, once another is taken away, is left out. */
    private Relation build(Script script) {
        Relation top = script.input(new Dice(seed + 1L));
        for (Step step : steps) {
            if (step.operator.fits.test(top)) {
                top =
                        step.operator.build.apply(
                                new Operator.Site(script, new Dice(step.seed)), top);
            }
        }
        return top;
    }
}
