package millrace.cli.check;

import java.util.List;
import java.util.Map;

/** What to change so that a query runs natively, by a phrase of the reason why it does not. */
final class Advice {
    private static final String OTHERWISE =
            "Set millrace.fallback to operator, which leaves only this operator on Flink.";

    private static final List<Map.Entry<String, String>> BY_PHRASE =
            List.of(
                    Map.entry("millrace.report-only", "Remove that option."),
                    Map.entry("millrace.disabled-operators", "Take it out of that option."),
                    Map.entry("millrace.enabled", "Remove that option."),
                    Map.entry("it is a batch job", "Set execution.runtime-mode to streaming."),
                    Map.entry("millrace.skip-unprofitable", "Nothing: it is cheaper on Flink."),
                    Map.entry("library did not load", "Run millrace doctor."),
                    Map.entry("Millrace is not active", "Run millrace doctor."),
                    Map.entry("could not be planned", "Nothing: this is a fault of Millrace's."),
                    Map.entry("asynchronous state", "Set table.exec.async-state.enabled to false."),
                    Map.entry("the state backend", "Set state.backend.type to rocksdb or hashmap."),
                    Map.entry("ordering by", "Order by a column of another type."),
                    Map.entry("a join key of", "Cast both sides of the key to the same type."),
                    Map.entry("a left join pads", "Declare that column without NOT NULL."),
                    Map.entry(
                            "the frame's bound", "Write UNBOUNDED PRECEDING, or a shorter frame."),
                    Map.entry("has a colon in its name", "Rename the variable."),
                    Map.entry("that the query builds", "Pass the fields of that ROW singly."),
                    Map.entry("an upsert key of type", "Key the query by columns of other types."),
                    Map.entry("a filter that calls", "Turn table.exec.mini-batch.enabled off."),
                    Map.entry(
                            "checking the entries",
                            "Set table.exec.sink.nested-constraint-enforcer to ROWS."));

    private Advice() {}

    static String on(String reason) {
        return BY_PHRASE.stream()
                .filter(entry -> reason.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(OTHERWISE);
    }
}
