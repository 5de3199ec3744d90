package millrace.cli.verify;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Whether both engines gave one sink the same, and the words for it. */
record Judgement(Outcome outcome, List<String> lines) {
    private static final int SHOWN_ROWS = 5;
    private static final int SHOWN_CHARS = 400;

    /** From the best to the worst, with the command's exit status. */
    enum Outcome {
        IDENTICAL(0),
        UNDECIDED(4),
        FAILED(1),
        DIFFERENT(3);

        final int status;

        Outcome(int status) {
            this.status = status;
        }
    }

    /** The same sink in another run on stock Flink, which is made only if it is needed. */
    interface Repetition {
        JobRun.Output get() throws IOException, InterruptedException;
    }

    static Judgement of(JobRun.Output stockOutput, JobRun.Output ownOutput, Repetition repetition)
            throws IOException, InterruptedException {
        Changes stock = new Changes(stockOutput);
        Changes own = new Changes(ownOutput);
        if (stock.isInSameOrderAs(own)) {
            long count = stock.count();
            return count == 0
                    ? of(Outcome.UNDECIDED, "undecided: neither engine gave a row")
                    : of(Outcome.IDENTICAL, "identical: " + count + " changes, in the same order");
        }
        List<String> names = stockOutput.columns();
        List<Integer> all = IntStream.range(0, names.size()).boxed().toList();
        if (differences(stock, own, all).isEmpty()) {
            return of(
                    Outcome.IDENTICAL,
                    "identical: the same final rows, from %d changes on stock and %d on Millrace"
                            .formatted(stock.count(), own.count()));
        }

        Changes again = new Changes(repetition.get());
        long[] first = stock.columnDigests();
        long[] second = again.columnDigests();
        Map<Boolean, List<Integer>> byFirmness =
                all.stream().collect(Collectors.partitioningBy(i -> first[i] == second[i]));
        List<Integer> firm = byFirmness.get(true);
        if (firm.isEmpty() || !differences(stock, again, firm).isEmpty()) {
            return of(Outcome.UNDECIDED, "undecided: two runs on stock Flink gave different rows");
        }
        List<String> differences = differences(stock, own, firm);
        List<String> lines = new ArrayList<>();
        if (differences.isEmpty()) {
            lines.add("identical: the same final rows, in the deterministic columns");
        } else {
            lines.add("DIFFERENT final rows (" + namesOf(firm, names) + ")");
            lines.addAll(differences);
        }
        if (firm.size() < all.size()) {
            lines.add("not deterministic, and left out: " + namesOf(byFirmness.get(false), names));
        }
        return new Judgement(differences.isEmpty() ? Outcome.IDENTICAL : Outcome.DIFFERENT, lines);
    }

    private static Judgement of(Outcome outcome, String line) {
        return new Judgement(outcome, List.of(line));
    }

    /** The first rows that one final table has more often than the other. */
    private static List<String> differences(Changes stock, Changes own, List<Integer> columns) {
        int passes = Math.max(stock.passes(), own.passes());
        List<String> lines = new ArrayList<>();
        for (int pass = 0; pass < passes && lines.isEmpty(); pass++) {
            Map<String, Long> stockRows = stock.finalRows(columns, pass, passes);
            Map<String, Long> ownRows = own.finalRows(columns, pass, passes);
            lines.addAll(surplus("only on stock:    ", stockRows, ownRows));
            lines.addAll(surplus("only on Millrace: ", ownRows, stockRows));
            // A row that was taken back without having been given counts below zero.
            if (lines.isEmpty() && !stockRows.equals(ownRows)) {
                lines.add("one engine took back a row that it had not given");
            }
        }
        return lines;
    }

    private static List<String> surplus(
            String label, Map<String, Long> more, Map<String, Long> less) {
        return more.entrySet().stream()
                .filter(row -> row.getValue() > less.getOrDefault(row.getKey(), 0L))
                .limit(SHOWN_ROWS)
                .map(row -> label + shorten(row.getKey()))
                .toList();
    }

    private static String shorten(String row) {
        return row.length() <= SHOWN_CHARS ? row : row.substring(0, SHOWN_CHARS) + " ...";
    }

    private static String namesOf(List<Integer> columns, List<String> names) {
        return columns.stream().map(names::get).collect(Collectors.joining(", "));
    }
}
