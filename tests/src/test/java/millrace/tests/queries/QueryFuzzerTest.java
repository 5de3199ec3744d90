package millrace.tests.queries;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
    private static final int PROGRESS_EVERY = 100;
    private static final int MOST_DIFFERENCES = 5;

    private final Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
    private final Map<String, Integer> skipped = new TreeMap<>();
    private final List<String> differences = new ArrayList<>();

    @Test
    void randomQueries() throws IOException {
        long start = System.nanoTime();
        for (long done = 0;
                done < COUNT
                        && System.nanoTime() - start < NANOS
                        && differences.size() < MOST_DIFFERENCES; ) {
            attempt(SEED + done);
            if (++done % PROGRESS_EVERY == 0) {
                System.out.println(done + " queries: " + verdicts);
            }
        }
        skipped.forEach((why, count) -> System.out.printf("%5d %s%n", count, why));
        System.out.println("From seed " + SEED + ": " + verdicts);
        assertThat(differences).isEmpty();
        assertThat(verdicts).containsKey(Verdict.EQUAL);
    }

    private void attempt(long seed) throws IOException {
        Recipe recipe = Recipe.random(seed);
        Outcome outcome = Trial.of(recipe);
        verdicts.merge(outcome.verdict(), 1, Integer::sum);
        if (outcome.verdict() == Verdict.DIFFERENT) {
            differences.add("--seed " + seed + " --count 1");
            System.out.println("Seed " + seed + " differs: " + shrunk(recipe, outcome));
        } else if (outcome.verdict() == Verdict.STOCK_VARIES) {
            skipped.put(outcome.verdict() + " seed " + seed, 1);
        } else if (!outcome.detail().isEmpty()) {
            String kind =
                    outcome.detail().lines().findFirst().orElseThrow().replaceAll("\\d+", "N");
            skipped.merge("%s %.200s".formatted(outcome.verdict(), kind), 1, Integer::sum);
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
