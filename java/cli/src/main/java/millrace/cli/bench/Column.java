package millrace.cli.bench;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** A figure in a {@link Report}. docs/benchmark.md says what each means. */
record Column(String title, int decimals, ToDoubleFunction<Outcome.Measured> figure) {
    private static final Column CPU =
            new Column("CPU ns/event", 0, run -> (double) run.cpu().toNanos() / run.events());
    private static final Column WALL = new Column("wall s", 1, run -> run.wall().toMillis() / 1e3);
    private static final Column COUNT =
            new Column("checkpoints", 0, run -> run.checkpoints().count());
    private static final Column SIZE =
            new Column("checkpoint MB", 1, run -> run.checkpoints().largestBytes() / 1e6);
    private static final Column STALL =
            new Column("stall ms", 0, run -> run.checkpoints().stallMillis());

    static final List<Column> NEXMARK =
            List.of(
                    CPU,
                    WALL,
                    new Column("peak RSS MB", 0, run -> run.residentBytes() / 1e6),
                    SIZE,
                    STALL);

    static final List<Column> LARGE_STATE =
            List.of(
                    CPU,
                    WALL,
                    new Column("misses/event", 2, run -> run.state().misses() / run.events()),
                    new Column("RSS growth MiB", 0, run -> run.residentBytes() >> 20),
                    COUNT,
                    SIZE,
                    new Column("uploaded MB", 0, run -> run.checkpoints().uploadedBytes() / 1e6),
                    STALL);

    static final List<Column> IN_MEMORY =
            List.of(
                    CPU,
                    WALL,
                    new Column("state B/row", 0, run -> run.state().bytesPerRow()),
                    COUNT,
                    SIZE,
                    STALL);

    static final List<Column> KAFKA =
            List.of(
                    CPU,
                    WALL,
                    new Column(
                            "messages/event",
                            2,
                            run -> (double) run.output().messages() / run.events()),
                    SIZE,
                    STALL);

    static final List<Column> LAKE = List.of(CPU, WALL);

    static final Column P99 = new Column("p99 ms", 1, run -> run.output().delays().p99());

    static final List<Column> LATENCY =
            List.of(
                    new Column("median ms", 1, run -> run.output().delays().median()),
                    P99,
                    new Column("longest ms", 1, run -> run.output().delays().longest()));

    String text(Outcome.Measured run) {
        double value = figure.applyAsDouble(run);
        return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, "%." + decimals + "f", value);
    }
}
