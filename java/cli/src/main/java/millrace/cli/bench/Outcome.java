package millrace.cli.bench;

import java.io.Serializable;
import java.time.Duration;

/** How one engine did on one query and input. */
sealed interface Outcome extends Serializable {
    /** NaN stands for a figure that was not taken. */
    record State(double misses, double bytesPerRow) implements Serializable {
        static final State UNKNOWN = new State(Double.NaN, Double.NaN);
    }

    record Measured(
            String digest,
            long events,
            Duration cpu,
            Duration wall,
            long residentBytes,
            Checkpoints checkpoints,
            State state)
            implements Outcome {}

    record FellBack(String reason) implements Outcome {}

    record Failed(String message) implements Outcome {}
}
