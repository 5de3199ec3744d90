package millrace.cli.bench;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The table of one input, in Markdown, printed a row at a time. It compares two sides, which are
 * mostly the engines. The ratio is the first one's CPU time over the second's.
 */
final class Report {
    private static final int CELL_WIDTH = 15;

    private final PrintStream out;
    private final List<?> sides;
    private final List<Column> columns;
    private final Column subtracted;
    private final List<Double> ratios = new ArrayList<>();
    private final List<Double> statefulRatios = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private boolean failed;

    Report(PrintStream out, List<?> sides, List<Column> columns) {
        this(out, sides, columns, null);
    }

    private Report(PrintStream out, List<?> sides, List<Column> columns, Column subtracted) {
        this.out = out;
        this.sides = sides;
        this.columns = columns;
        this.subtracted = subtracted;
    }

    /** Its rows end with Millrace's figure less stock's, and not with the ratio of CPU times. */
    static Report ofDifference(
            PrintStream out, List<?> sides, List<Column> columns, Column subtracted) {
        return new Report(out, sides, columns, subtracted);
    }

    void start(String heading, Object... arguments) {
        out.printf(
                "%n%s. Figures: %s.%n%n",
                String.format(Locale.ROOT, heading, arguments),
                sides.stream().map(Object::toString).collect(Collectors.joining(" / ")));
        String comparison = subtracted == null ? "ratio" : subtracted.title() + " added";
        row("query", Column::title, sides.size() > 1 ? comparison : "digest");
        row("---", column -> "---:", "---:");
    }

    /** A side may be missing from {@code outcomes} only if another was not measured. */
    void add(String query, boolean stateful, Map<?, Outcome> outcomes) {
        List<Outcome.Measured> runs = new ArrayList<>();
        for (Object side : sides) {
            Outcome outcome = outcomes.get(side);
            if (outcome instanceof Outcome.Measured measured) {
                runs.add(measured);
            } else if (outcome instanceof Outcome.FellBack fallback) {
                leaveOut(query, "fallback", "fell back: " + fallback.reason());
                return;
            } else if (outcome instanceof Outcome.Failed failure) {
                failed = true;
                leaveOut(query, "FAILED", "failed on " + side + ": " + failure.message());
                return;
            }
        }
        if (runs.stream().map(Outcome.Measured::digest).distinct().count() > 1) {
            failed = true;
            String digests = runs.get(0).digest() + " / " + runs.get(1).digest();
            leaveOut(query, "DIFFERENT", "gave different results: " + digests);
            return;
        }
        row(
                query,
                column -> runs.stream().map(column::text).collect(Collectors.joining(" / ")),
                runs.size() > 1 ? compare(stateful, runs) : runs.get(0).digest());
    }

    /** Returns false if a query failed, or if the engines disagreed. */
    boolean finish() {
        out.println();
        printMean("all", ratios);
        printMean("stateful", statefulRatios);
        notes.forEach(out::println);
        return !failed;
    }

    private String compare(boolean stateful, List<Outcome.Measured> runs) {
        if (subtracted != null) {
            double stock = subtracted.figure().applyAsDouble(runs.get(0));
            double millrace = subtracted.figure().applyAsDouble(runs.get(1));
            return String.format(Locale.ROOT, "%+.1f", millrace - stock);
        }
        double ratio = (double) runs.get(0).cpu().toNanos() / runs.get(1).cpu().toNanos();
        ratios.add(ratio);
        if (stateful) {
            statefulRatios.add(ratio);
        }
        return String.format(Locale.ROOT, "%.2fx", ratio);
    }

    private void leaveOut(String query, String label, String note) {
        row(query, column -> "", label);
        notes.add(query + " " + note);
    }

    private void printMean(String kind, List<Double> values) {
        if (!values.isEmpty()) {
            double mean = Math.exp(values.stream().collect(Collectors.averagingDouble(Math::log)));
            out.printf(
                    Locale.ROOT,
                    "Geometric mean, %s (%d counted): %.2fx%n",
                    kind,
                    values.size(),
                    mean);
        }
    }

    private void row(String name, Function<Column, String> cell, String last) {
        StringBuilder line = new StringBuilder(String.format("| %-5s |", name));
        Stream.concat(columns.stream().map(cell), Stream.of(last))
                .forEach(text -> line.append(String.format(" %" + CELL_WIDTH + "s |", text)));
        out.println(line);
    }
}
