package millrace.cli;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.types.RowKind;

/**
 * Prints rows as they arrive, with no value cut short.
 *
 * <p>Rows are held back for a moment so that the columns can fit them. When later rows need wider
 * columns, or are the first that are not inserts and so need the op column, the header is repeated.
 *
 * <p>Threading: a timer prints too, hence the locks.
 */
final class ResultTable implements AutoCloseable {
    private static final int MAX_HELD_ROWS = 1000;
    private static final long FIRST_HOLD_MILLIS = 1000;
    private static final long HOLD_MILLIS = 100;
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
    private static final Pattern DOUBLE_WIDTH =
            Pattern.compile(
                    "[\\p{IsHan}\\p{IsHangul}\\x{3000}-\\x{30FF}\\x{FF01}-\\x{FF60}\\x{1F300}-\\x{1FAFF}]");
    private static final Pattern ZERO_WIDTH = Pattern.compile("[\\p{Mn}\\p{Cf}]");

    private final PrintStream out;
    private final List<String> header;
    private final List<Boolean> alignsRight = new ArrayList<>(List.of(false));
    private final List<List<String>> held = new ArrayList<>();
    private final int[] widths;
    private boolean isChangelog;
    private boolean closed;
    private String printedRule;
    private long rows;

    ResultTable(PrintStream out, List<String> names, List<Boolean> alignsRight) {
        this.out = out;
        this.alignsRight.addAll(alignsRight);
        widths = new int[names.size() + 1];
        header = fit("op", names);
    }

    synchronized void add(RowKind kind, List<String> values) {
        if (closed) {
            return;
        }
        isChangelog |= kind != RowKind.INSERT;
        rows++;
        held.add(fit(kind.shortString(), values));
        if (held.size() >= MAX_HELD_ROWS) {
            printHeld();
        } else if (held.size() == 1) {
            long hold = printedRule == null ? FIRST_HOLD_MILLIS : HOLD_MILLIS;
            CompletableFuture.delayedExecutor(hold, TimeUnit.MILLISECONDS).execute(this::printHeld);
        }
    }

    /** Prints what is held and ends the table. One that has no rows shows nothing. */
    @Override
    public synchronized void close() {
        printHeld();
        if (!closed && printedRule != null) {
            out.println(printedRule);
        }
        closed = true;
    }

    /** Ends the table of a job that finished. */
    synchronized void finish() {
        if (rows == 0) {
            out.print(headerIfChanged());
        }
        close();
        out.println(rows + (isChangelog ? " change" : " row") + (rows == 1 ? "" : "s"));
    }

    private List<String> fit(String op, List<String> values) {
        List<String> cells = new ArrayList<>(List.of(op));
        values.forEach(value -> cells.add(escapeControls(value)));
        for (int i = 0; i < widths.length; i++) {
            widths[i] = Math.max(widths[i], displayWidth(cells.get(i)));
        }
        return cells;
    }

    private synchronized void printHeld() {
        if (!held.isEmpty()) {
            StringBuilder text = new StringBuilder(headerIfChanged());
            held.forEach(cells -> text.append(line(cells)));
            held.clear();
            out.print(text);
            out.flush();
        }
    }

    private String headerIfChanged() {
        StringBuilder rule = new StringBuilder("+");
        for (int i = isChangelog ? 0 : 1; i < widths.length; i++) {
            rule.append("-".repeat(widths[i] + 2)).append('+');
        }
        if (rule.toString().equals(printedRule)) {
            return "";
        }
        printedRule = rule.toString();
        return rule + "\n" + line(header) + (rows == 0 ? "" : rule + "\n");
    }

    private String line(List<String> cells) {
        StringBuilder line = new StringBuilder("|");
        for (int i = isChangelog ? 0 : 1; i < widths.length; i++) {
            String padding = " ".repeat(widths[i] - displayWidth(cells.get(i)));
            line.append(' ');
            line.append(alignsRight.get(i) ? padding + cells.get(i) : cells.get(i) + padding);
            line.append(" |");
        }
        return line.append('\n').toString();
    }

    /** Keeps a value on its line, and keeps it from steering the terminal. */
    private static String escapeControls(String value) {
        return CONTROL.matcher(value)
                .replaceAll(match -> Matcher.quoteReplacement(escape(match.group().charAt(0))));
    }

    private static String escape(char control) {
        return switch (control) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> String.format("\\x%02X", (int) control);
        };
    }

    private static int displayWidth(String text) {
        if (text.chars().allMatch(unit -> unit < 0x80)) {
            return text.length();
        }
        long wide = DOUBLE_WIDTH.matcher(text).results().count();
        long invisible = ZERO_WIDTH.matcher(text).results().count();
        return (int) (text.codePoints().count() + wide - invisible);
    }
}
