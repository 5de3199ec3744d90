package millrace.tests.queries;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.queries.Runs.Result;

/** Judges one recipe by its results on both engines. */
final class Trial {
    private static final List<String> BACKENDS = List.of("rocksdb", "hashmap");

    /** Several, since a mini-batch's clock also decides how inputs interleave. */
    private static final List<Double> HELD_SHARES = List.of(0.0, 0.0, 0.1, 0.25, 0.5, 0.75);

    enum Verdict {
        EQUAL,
        EQUAL_BUT_EMPTY,
        EQUAL_FAILURE,
        EQUAL_TO_ANOTHER_RUN,
        STOCK_VARIES,
        FALLBACK,
        DIFFERENT,
        INVALID
    }

    record Outcome(Verdict verdict, String detail) {}

    private final Recipe recipe;
    private final Runs runs;

    private Trial(Recipe recipe) {
        this.recipe = recipe;
        runs = new Runs(recipe);
    }

    static Outcome of(Recipe recipe) throws IOException {
        return new Trial(recipe).judge();
    }

    private Outcome judge() throws IOException {
        Result stock = runs.run(Restore.NONE.onStock(), Map.of());
        if (stock.failure() != null && !runs.isPlannedByStock()) {
            return new Outcome(Verdict.INVALID, stock.failure());
        }
        Result ours = runs.run(recipe.restore(), Map.of());
        if (ours.agreesWith(stock)) {
            return agreed(ours);
        }
        if (ours.failure() != null && !runs.explain(Engine.MILLRACE).reasons().isEmpty()) {
            return new Outcome(Verdict.FALLBACK, runs.explain(Engine.MILLRACE).reasons().get(0));
        }
        // A restore changes some of stock's own results.
        Result expected =
                recipe.restore() == Restore.NONE
                        ? stock
                        : runs.run(recipe.restore().onStock(), Map.of());
        return ours.agreesWith(expected) ? agreed(ours) : judgeByControls(ours, expected, stock);
    }

    private static Outcome agreed(Result result) {
        if (result.failure() != null) {
            return new Outcome(Verdict.EQUAL_FAILURE, result.failure());
        }
        return new Outcome(result.lines().isEmpty() ? Verdict.EQUAL_BUT_EMPTY : Verdict.EQUAL, "");
    }

    /** Stock varies only if two of its runs on one backend succeed, and differ. */
    private Outcome judgeByControls(Result ours, Result expected, Result plain) throws IOException {
        List<List<Result>> peers = new ArrayList<>();
        for (String backend : BACKENDS) {
            Map<String, String> options = Map.of("state.backend.type", backend);
            peers.add(
                    List.of(
                            runs.run(recipe.restore().onStock(), options),
                            runs.run(recipe.restore().onStock(), options)));
        }
        if (recipe.query().compare() == Comparison.FINAL) {
            for (String table : recipe.query().tables()) {
                for (double share : HELD_SHARES) {
                    peers.add(List.of(plain, runs.runStockHoldingBack(table, share)));
                }
            }
        }
        if (peers.stream().flatMap(List::stream).anyMatch(ours::agreesWith)
                || ours.agreesWith(runs.runStockWithRocksDbForOurs(recipe.restore()))) {
            return new Outcome(Verdict.EQUAL_TO_ANOTHER_RUN, ours.against(expected));
        }
        // A failure of ours alone is never a race.
        return peers.stream()
                .filter(
                        pair ->
                                Stream.of(ours, pair.get(0), pair.get(1))
                                        .allMatch(run -> run.failure() == null))
                .filter(pair -> !pair.get(0).agreesWith(pair.get(1)))
                .map(pair -> new Outcome(Verdict.STOCK_VARIES, pair.get(1).against(pair.get(0))))
                .findFirst()
                .orElse(new Outcome(Verdict.DIFFERENT, ours.against(expected)));
    }
}
