package millrace.tests.queries;

import java.util.Arrays;
import java.util.List;
import millrace.tests.harness.Comparison;
import millrace.tests.queries.Column.Kind;

/**
 * A table or a view, and how much of its changelog stock Flink determines.
 *
 * @param columns begin with an integer, and never include the rowtime
 * @param timed whether it also has a rowtime {@code ts}, and only insertions
 * @param late whether rows may be behind the watermark
 */
record Relation(
        String name, List<Column> columns, boolean timed, boolean late, Comparison certainty) {

    List<Column> of(Kind... kinds) {
        return columns.stream().filter(it -> Arrays.asList(kinds).contains(it.kind())).toList();
    }

    boolean isOrdered() {
        return certainty == Comparison.CHANGELOG;
    }

    /** That of an operator which emits when timers fire. */
    Comparison afterTimers() {
        return isOrdered() ? Comparison.BAG : certainty;
    }

    /** That of an operator which answers each row with updates. */
    Comparison afterUpdates() {
        return isOrdered() ? certainty : Comparison.FINAL;
    }

    @Override
    public String toString() {
        return name;
    }
}
