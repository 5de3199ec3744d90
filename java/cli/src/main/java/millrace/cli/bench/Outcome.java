package millrace.cli.bench;

import java.io.Serializable;
import java.time.Duration;

/** How one engine did on one query and input. */
sealed interface Outcome extends Serializable {
    record Measured(
            String digest,
            Duration cpu,
            Duration wall,
            long peakResidentBytes,
            long checkpointBytes)
            implements Outcome {}

    record FellBack(String reason) implements Outcome {}

    record Failed(String message) implements Outcome {}
}
