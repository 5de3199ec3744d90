package millrace.cli.bench;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The table of one input, in Markdown, printed a row at a time. */
final class Report {
    private static final int CELL_WIDTH = 15;

    private final PrintStream out;
    private final List<Engine> engines;
    private final long events;
    private final List<Double> ratios = new ArrayList<>();
    private final List<Double> statefulRatios = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private boolean failed;

    Report(PrintStream out, List<Engine> engines, long events) {
        this.out = out;
        this.engines = engines;
        this.events = events;
    }

    void start(String input, long checkedEvents) {
        out.printf(
                Locale.ROOT,
                "%nInput %s: %,d events timed, %,d checked. Figures: %s.%n%n",
                input,
                events,
                checkedEvents,
                engines.stream().map(Engine::toString).collect(Collectors.joining(" / ")));
        String last = engines.size() > 1 ? "ratio" : "digest";
        row("query", "CPU ns/event", "wall s", "peak RSS MB", "checkpoint MB", last);
        row("---", "---:", "---:", "---:", "---:", "---:");
    }

    /** An engine may be missing from {@code outcomes} only if another was not measured. */
    void add(Query query, Map<Engine, Outcome> outcomes) {
        List<Outcome.Measured> runs = new ArrayList<>();
        for (Engine engine : engines) {
            Outcome outcome = outcomes.get(engine);
            if (outcome instanceof Outcome.Measured measured) {
                runs.add(measured);
            } else if (outcome instanceof Outcome.FellBack fallback) {
                leaveOut(query, "fallback", "fell back: " + fallback.reason());
                return;
            } else if (outcome instanceof Outcome.Failed failure) {
                failed = true;
                leaveOut(query, "FAILED", "failed on " + engine + ": " + failure.message());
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
                query.name(),
                cell(runs, "%.0f", run -> (double) run.cpu().toNanos() / events),
                cell(runs, "%.1f", run -> run.wall().toMillis() / 1e3),
                cell(runs, "%.0f", run -> run.peakResidentBytes() / 1e6),
                cell(runs, "%.1f", run -> run.checkpointBytes() / 1e6),
                runs.size() > 1 ? countRatio(query, runs) : runs.get(0).digest());
    }

    /** Returns false if a query failed, or if the engines disagreed. */
    boolean finish() {
        out.println();
        printMean("all", ratios);
        printMean("stateful", statefulRatios);
        notes.forEach(out::println);
        return !failed;
    }

    private String countRatio(Query query, List<Outcome.Measured> runs) {
        double ratio = (double) runs.get(0).cpu().toNanos() / runs.get(1).cpu().toNanos();
        ratios.add(ratio);
        if (query.isStateful()) {
            statefulRatios.add(ratio);
        }
        return String.format(Locale.ROOT, "%.2fx", ratio);
    }

    private void leaveOut(Query query, String label, String note) {
        row(query.name(), "", "", "", "", label);
        notes.add(query.name() + " " + note);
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

    private static String cell(
            List<Outcome.Measured> runs, String format, ToDoubleFunction<Outcome.Measured> figure) {
        return runs.stream()
                .map(run -> String.format(Locale.ROOT, format, figure.applyAsDouble(run)))
                .collect(Collectors.joining(" / "));
    }

    private void row(String name, String... cells) {
        StringBuilder line = new StringBuilder(String.format("| %-5s |", name));
        for (String cell : cells) {
            line.append(String.format(" %" + CELL_WIDTH + "s |", cell));
        }
        out.println(line);
    }
}
