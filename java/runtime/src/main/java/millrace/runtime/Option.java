package millrace.runtime;

import java.util.Optional;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;

/** The options, with their defaults. The table in docs/configuration.md is written from here. */
enum Option {
    ENABLED(
            MillraceOptions.ENABLED,
            "true",
            "With `false`, Flink behaves as if the jar were absent."),
    FALLBACK(
            MillraceOptions.FALLBACK,
            "query",
            "What an unsupported operator does. `query`: the whole query stays on"
                    + " Flink. `operator`: only that operator. `fail`: running the query fails"
                    + " with the reasons; EXPLAIN still works."),
    SKIP_UNPROFITABLE(
            MillraceOptions.SKIP_UNPROFITABLE,
            "true",
            "A stateless query stays on Flink, also under `fail`, if by"
                    + " [measured costs](benchmark.md#what-row-edges-cost) converting its rows"
                    + " costs more than native code saves. That is never so with a native source"
                    + " (but for [one that Paimon merges](paimon.md#primary-keys)) or sink."),
    REPORT_FILE(
            MillraceOptions.REPORT_FILE,
            null,
            "Each job that is planned for running appends a line to this local file:"
                    + " `native`, or `fallback`, a tab and the first reason. A job that only"
                    + " passes rows from a source to a sink appends nothing."),
    REPORT_ONLY(
            MillraceOptions.REPORT_ONLY,
            "false",
            "Every job runs on stock Flink, and its verdict is only logged and"
                    + " reported: `fallback`, with the reason `millrace.report-only is set;"
                    + " without it: native` or `...: fallback: ...`. Set it for a shared"
                    + " cluster, and to `false` for each job that moves."),
    DISABLED_OPERATORS(
            MillraceOptions.DISABLED_OPERATORS,
            null,
            "[Operators](operators.md) that stay Flink's while the rest runs natively,"
                    + " by the names in EXPLAIN, such as `Rank;Join`. `Source` and `Sink` stand"
                    + " for the native ends of connectors."),
    DISABLED_FUNCTIONS(
            MillraceOptions.DISABLED_FUNCTIONS,
            null,
            "[Built-in functions](functions.md), scalar or aggregate, that Flink's"
                    + " generated code evaluates, such as `REGEXP_EXTRACT;SUM`. The names are"
                    + " those in Flink's plan, which rewrites some calls."),
    BATCH_SIZE(
            MillraceOptions.BATCH_SIZE,
            "1024",
            "The most rows in a batch, from 1 to 4096. It never changes a result."),
    MEMORY_BUDGET(
            MillraceOptions.MEMORY_BUDGET,
            null,
            "A size such as `2gb`: each slot's [memory"
                    + " budget](state.md#the-memory-budget), in place of its managed and task"
                    + " off-heap memory.");

    final String key;

    /** Null if it is unset. */
    final String byDefault;

    /** In Markdown. */
    final String meaning;

    Option(String key, String byDefault, String meaning) {
        this.key = key;
        this.byDefault = byDefault;
        this.meaning = meaning;
    }

    Optional<String> read(ReadableConfig config) {
        return config.getOptional(ConfigOptions.key(key).stringType().noDefaultValue())
                .or(() -> Optional.ofNullable(System.getProperty(key, byDefault)));
    }
}
