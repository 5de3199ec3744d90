package millrace.tests.cases;

import java.util.List;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Text;

/** The lines of a query's output that must be equal, or the root cause of its failure. */
record Result(Comparison compare, List<String> lines) {
    private static final String ERROR = "error: ";
    private static final int MOST_LISTED_LINES = 120;

    static Result failure(Comparison compare, Throwable error) {
        return new Result(compare, List.of(ERROR + Text.rootCause(error)));
    }

    boolean isFailure() {
        return lines.size() == 1 && lines.get(0).startsWith(ERROR);
    }

    /** The form that an .out file keeps: a long result is a count and a digest. */
    Result abridged() {
        if (lines.size() <= MOST_LISTED_LINES) {
            return this;
        }
        return new Result(
                compare, List.of(lines.size() + " rows, " + Text.digest(String.join("\n", lines))));
    }

    /** A job that must fail has to fail with the same class of exception; messages may differ. */
    boolean agreesWith(Result other) {
        if (isFailure() && other.isFailure()) {
            return lines.get(0).split(":")[1].equals(other.lines.get(0).split(":")[1]);
        }
        return abridged().equals(other.abridged());
    }
}
