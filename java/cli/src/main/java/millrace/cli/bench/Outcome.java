package millrace.cli.bench;

import java.io.Serializable;
import java.time.Duration;

/** How one engine did on one query and input. */
sealed interface Outcome extends Serializable {
    /** NaN stands for a figure that was not taken. */
    record State(double misses, double bytesPerRow) implements Serializable {
        static final State UNKNOWN = new State(Double.NaN, Double.NaN);
    }

    /** From an event to its result, in milliseconds. */
    record Delays(double median, double p99, double longest) implements Serializable {}

    /**
     * What a job wrote to Kafka.
     *
     * @param delays null unless they were measured
     */
    record Output(long messages, Delays delays) implements Serializable {}

    /**
     * @param output null for a job without Kafka
     */
    record Measured(
            String digest,
            long events,
            Duration cpu,
            Duration wall,
            long residentBytes,
            Checkpoints checkpoints,
            State state,
            Output output)
            implements Outcome {
        Measured(
                String digest,
                long events,
                Duration cpu,
                Duration wall,
                long residentBytes,
                Checkpoints checkpoints,
                State state) {
            this(digest, events, cpu, wall, residentBytes, checkpoints, state, null);
        }

        /** The same figures, for a job over so many events whose check gave this digest. */
        Measured of(long count, String checked) {
            return new Measured(
                    checked, count, cpu, wall, residentBytes, checkpoints, state, output);
        }
    }

    record FellBack(String reason) implements Outcome {}

    record Failed(String message) implements Outcome {}
}
