package millrace.cli.bench;

import java.io.Serializable;
import java.time.Duration;

/** How one engine did on one query and input. */
sealed interface Outcome extends Serializable {
    /** {@code misses} is NaN on stock Flink. */
    record Measured(
            String digest,
            long events,
            Duration cpu,
            Duration wall,
            long residentBytes,
            Checkpoints checkpoints,
            double misses)
            implements Outcome {}

    record FellBack(String reason) implements Outcome {}

    record Failed(String message) implements Outcome {}
}
