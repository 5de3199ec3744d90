package millrace.lab.fuzz;

import java.io.PrintStream;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.lab.grammar.Expression;
import millrace.lab.grammar.Signature;

/** What a run has found, by the signature of each query's outermost call. */
final class Report {
    private static final int MAX_CASES = 25;
    private static final int MAX_SHRUNK_PER_SIGNATURE = 4;
    private static final int MAX_TEXT = 300;

    private static final class Tally {
        int compared;
        int skipped;
        int differing;
        int shrunk;
        int inJvm;
        int deferring;
        String whySkipped;
        String jvmExample;
        String deferringExample;
    }

    private final PrintStream out;
    private final Map<Signature, Tally> tallies =
            new TreeMap<>(
                    Comparator.<Signature, String>comparing(s -> s.family)
                            .thenComparing(s -> s.line));
    private final Set<String> seen = new HashSet<>();

    private int compared;
    private int wholly;
    private int skipped;
    private int differing;
    private int cases;

    Report(PrintStream out) {
        this.out = out;
    }

    int compared() {
        return compared;
    }

    /** How many of the compared queries had a kernel for every call. */
    int whollyNative() {
        return wholly;
    }

    int differing() {
        return differing;
    }

    int skipped() {
        return skipped;
    }

    void addCompared(Query query, boolean isNative) {
        compared++;
        wholly += isNative ? 1 : 0;
        tally(query).compared++;
    }

    void addSkipped(Signature signature, String sql, Unjudgeable why) {
        skipped++;
        Tally tally = tally(signature);
        if (tally.skipped++ == 0) {
            tally.whySkipped = cut(sql) + "\n      " + cut(why.getMessage());
        }
    }

    void addInJvm(Query query, List<String> expressions) {
        Tally tally = tally(query);
        if (tally.inJvm++ == 0) {
            tally.jvmExample = cut(expressions.get(0) + " of " + typed(query));
        }
    }

    void addDeferring(Query query) {
        Tally tally = tally(query);
        if (tally.deferring++ == 0) {
            tally.deferringExample = cut(typed(query));
        }
    }

    /** Returns whether it is worth shrinking. */
    boolean addDifference(Shrinker.Finding finding) {
        differing++;
        Tally tally = tally(finding.query());
        tally.differing++;
        return cases < MAX_CASES
                && !seen.contains(keyOf(finding))
                && tally.shrunk++ < MAX_SHRUNK_PER_SIGNATURE;
    }

    void print(Shrinker.Finding shrunk) {
        if (seen.add(keyOf(shrunk))) {
            Difference difference = shrunk.difference();
            out.println("\n-- DIFFERENCE in " + signatureOf(shrunk.query()));
            out.println("-- Flink:    " + cut(difference.stock()));
            out.println("-- Millrace: " + cut(difference.ours()));
            out.println("-- Planned:  " + cut(shrunk.calc().toString()));
            out.print(SqlCase.of("fuzzed_" + ++cases, shrunk.query(), difference.rows()));
        }
    }

    void printSummary() {
        list(
                "Stock Flink ran none of these",
                t ->
                        t.compared == 0 && t.skipped >= 2
                                ? t.skipped + " tries, such as " + t.whySkipped
                                : null);
        list(
                "Stock Flink ran under a fifth of these",
                t ->
                        t.compared > 0 && t.skipped > 4 * t.compared + 10
                                ? t.skipped + " skipped, such as " + t.whySkipped
                                : null);
        list(
                "In the JVM without a `-- jvm` mark",
                t ->
                        t.inJvm > 0
                                ? t.inJvm + " of " + t.compared + ", such as " + t.jvmExample
                                : null);
        list(
                "Kernels left ordinary rows to the JVM",
                t ->
                        t.deferring > 0
                                ? t.deferring
                                        + " of "
                                        + t.compared
                                        + ", such as "
                                        + t.deferringExample
                                : null);
        list("Differences", t -> t.differing > 0 ? t.differing + " of " + t.compared : null);
        out.printf(
                "%nCompared %d queries, %d of them wholly native. Skipped %d that stock Flink does not run. %d differ.%n",
                compared, wholly, skipped, differing);
    }

    private void list(String title, Function<Tally, String> detail) {
        String lines =
                tallies.entrySet().stream()
                        .filter(entry -> detail.apply(entry.getValue()) != null)
                        .map(
                                entry ->
                                        "  "
                                                + cut(entry.getKey().toString())
                                                + "\n      "
                                                + detail.apply(entry.getValue())
                                                + "\n")
                        .collect(Collectors.joining());
        if (!lines.isEmpty()) {
            out.print("\n" + title + ":\n" + lines);
        }
    }

    private static String keyOf(Shrinker.Finding finding) {
        return signatureOf(finding.query())
                + finding.difference().kind()
                + finding.query().columns().stream().map(c -> c.type().getTypeRoot()).toList()
                + finding.calc().output().getTypeAt(0).getTypeRoot();
    }

    private static String typed(Query query) {
        return query.roots().map(Expression::sql).collect(Collectors.joining(", "))
                + query.columns().stream()
                        .map(c -> c.name() + " " + c.type())
                        .collect(Collectors.joining(", ", " with (", ")"));
    }

    private static Signature signatureOf(Query query) {
        return query.roots().flatMap(Expression::signatures).findFirst().orElseThrow();
    }

    private Tally tally(Query query) {
        return tally(signatureOf(query));
    }

    private Tally tally(Signature signature) {
        return tallies.computeIfAbsent(signature, key -> new Tally());
    }

    private static String cut(String text) {
        String line = text.replaceAll("\\p{Cntrl}", " ");
        return line.length() > MAX_TEXT ? line.substring(0, MAX_TEXT) + "..." : line;
    }
}
