package millrace.tests.harness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** How much of a query's output Flink itself determines, and so how much must be equal. */
public enum Comparison {
    /** Every change, in order. */
    CHANGELOG,
    /** Every change, in any order: timers of equal time fire in no defined order. */
    BAG,
    /** The table that the changes leave: inputs interleave freely, or a clock cuts bundles. */
    FINAL;

    private static final Pattern RACY =
            Pattern.compile("(?<!Lookup)Join\\(|Union\\(|MiniBatchAssigner\\(");
    private static final Pattern TIMERS =
            Pattern.compile(
                    "Window(?!TableFunction)\\w*\\(|OverAggregate\\(|Match\\(|order=\\[ROWTIME");

    public static Comparison parse(String word) {
        return valueOf(word.toUpperCase(Locale.ROOT));
    }

    public static Comparison strongestFor(String plan, int parallelism) {
        if (parallelism > 1 || RACY.matcher(plan).find()) {
            return FINAL;
        }
        return TIMERS.matcher(plan).find() ? BAG : CHANGELOG;
    }

    /** Reduces changes such as {@code +I (1, 'a')} to the lines that must be equal. */
    public List<String> reduce(List<String> changes) {
        return switch (this) {
            case CHANGELOG -> changes;
            case BAG -> changes.stream().sorted().toList();
            case FINAL -> materialize(changes);
        };
    }

    /** Fails at the first line that differs, and if there is nothing to compare. */
    public void assertSame(List<String> stock, List<String> actual) {
        List<String> expected = reduce(stock);
        if (expected.isEmpty()) {
            throw new AssertionError("stock Flink's result is empty, which proves nothing");
        }
        if (!expected.equals(reduce(actual))) {
            throw new AssertionError(difference(expected, reduce(actual)));
        }
    }

    public static String difference(List<String> expected, List<String> actual) {
        int i = 0;
        while (i < expected.size() && i < actual.size() && expected.get(i).equals(actual.get(i))) {
            i++;
        }
        return "%d lines, expected %d; line %d%n  expected: %s%n  actual:   %s"
                .formatted(
                        actual.size(),
                        expected.size(),
                        i + 1,
                        i < expected.size() ? expected.get(i) : "(end)",
                        i < actual.size() ? actual.get(i) : "(end)");
    }

    private static List<String> materialize(List<String> changes) {
        Map<String, Integer> counts = new TreeMap<>();
        for (String change : changes) {
            counts.merge(change.substring(3), change.startsWith("+") ? 1 : -1, Integer::sum);
        }
        List<String> rows = new ArrayList<>();
        counts.forEach(
                (row, count) ->
                        rows.addAll(
                                Collections.nCopies(
                                        Math.abs(count), count < 0 ? "unmatched " + row : row)));
        return rows;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
