package millrace.tests.queries;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import millrace.tests.queries.Trial.Outcome;
import millrace.tests.queries.Trial.Verdict;
import org.junit.jupiter.api.Test;

/** Random queries give stock's results. {@code millrace fuzz --queries} sets the properties. */
class QueryFuzzerTest {
    private static final long SEED = Long.getLong("fuzz.seed", 1);
    private static final long COUNT = Long.getLong("fuzz.count", 25);
    private static final long NANOS =
            TimeUnit.SECONDS.toNanos(Long.getLong("fuzz.seconds", Long.MAX_VALUE));
    private static final int MOST_DIFFERENCES = Integer.getInteger("fuzz.differences", 5);
    private static final int PROGRESS_EVERY = 100;

    /** The shared cluster has slots for no more. */
    private static final int THREADS = 2;

    private final Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
    private final List<String> differences = new ArrayList<>();
    private final long start = System.nanoTime();
    private long drawn;

    @Test
    void randomQueries() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try {
            Callable<Void> worker = this::attemptAll;
            for (Future<Void> end : pool.invokeAll(Collections.nCopies(THREADS, worker))) {
                end.get();
            }
        } finally {
            pool.shutdownNow();
        }
        System.out.println("From seed " + SEED + ": " + verdicts);
        assertThat(differences).isEmpty();
        assertThat(compared()).as("queries that Flink plans").isPositive();
        assertThat(20L * verdicts.getOrDefault(Verdict.FALLBACK, 0))
                .as("twenty times the fallbacks")
                .isLessThanOrEqualTo(compared());
        assertThat(
                        verdicts.getOrDefault(Verdict.STOCK_VARIES, 0)
                                + verdicts.getOrDefault(Verdict.EQUAL_TO_ANOTHER_RUN, 0)
                                + verdicts.getOrDefault(Verdict.EQUAL_FAILURE, 0))
                .as("queries without one result to compare with")
                .isLessThanOrEqualTo(1 + (int) compared() / 100);
    }

    private Void attemptAll() throws IOException {
        for (Long seed = nextSeed(); seed != null; seed = nextSeed()) {
            Recipe recipe = Recipe.random(seed);
            Outcome outcome = Trial.of(recipe);
            count(seed, outcome.verdict());
            if (outcome.verdict() == Verdict.DIFFERENT) {
                System.out.println("Shrinking seed " + seed);
                System.out.println("Seed " + seed + " differs: " + shrunk(recipe, outcome));
            } else if (!outcome.detail().isEmpty()) {
                String gist = outcome.detail().lines().findFirst().orElseThrow();
                System.out.printf("Seed %d is %s: %.200s%n", seed, outcome.verdict(), gist);
            }
        }
        return null;
    }

    /** Null at the end. A query that Flink refuses is made up for. */
    private synchronized Long nextSeed() {
        boolean goesOn =
                compared() < COUNT
                        && System.nanoTime() - start < NANOS
                        && differences.size() < MOST_DIFFERENCES;
        return goesOn ? SEED + drawn++ : null;
    }

    private long compared() {
        return drawn - verdicts.getOrDefault(Verdict.INVALID, 0);
    }

    private synchronized void count(long seed, Verdict verdict) {
        verdicts.merge(verdict, 1, Integer::sum);
        if (verdict == Verdict.DIFFERENT) {
            differences.add("--seed " + seed + " --count 1");
        }
        int done = verdicts.values().stream().mapToInt(Integer::intValue).sum();
        if (done % PROGRESS_EVERY == 0) {
            System.out.println(done + " queries: " + verdicts);
        }
    }

    private static String shrunk(Recipe recipe, Outcome outcome) throws IOException {
        for (Recipe simpler : recipe.simpler()) {
            Outcome again = Trial.of(simpler);
            if (again.verdict() == Verdict.DIFFERENT) {
                return shrunk(simpler, again);
            }
        }
        return outcome.detail() + "\n" + recipe.asCase();
    }
}
