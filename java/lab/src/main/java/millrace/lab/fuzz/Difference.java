package millrace.lab.fuzz;

import java.util.List;

/**
 * @param kind the same for differences that are likely to have one cause
 * @param rows a batch that shows it
 */
record Difference(String kind, String stock, String ours, List<Object[]> rows) {
    /** A null outcome is a row that was not emitted. */
    static Difference between(Outcome stock, Outcome ours, List<Object[]> rows) {
        boolean onlyBytes = stock != null && ours != null && stock.seen().equals(ours.seen());
        return new Difference(
                onlyBytes ? "bytes" : kindOf(stock) + " / " + kindOf(ours),
                stock == null ? "no further row" : stock.describe(onlyBytes),
                ours == null ? "no further row" : ours.describe(onlyBytes),
                rows);
    }

    private static String kindOf(Outcome outcome) {
        return outcome != null && outcome.failed() ? outcome.seen() : "rows";
    }
}
