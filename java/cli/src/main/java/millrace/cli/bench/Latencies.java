package millrace.cli.bench;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * When each of a run of evenly paced events is due, and how much later its result first came. A
 * delay counts from when the event was due, so a sender that is held up hides nothing.
 */
final class Latencies {
    static final int EVENTS_PER_SECOND = 1000;

    private static final long MISSING = Long.MIN_VALUE;

    private final long startNanos;
    private final long[] delays;
    private int arrived;

    Latencies(long startNanos, int events) {
        this.startNanos = startNanos;
        delays = new long[events];
        Arrays.fill(delays, MISSING);
    }

    int events() {
        return delays.length;
    }

    /** May be called from any thread. */
    long dueNanos(int event) {
        return startNanos + TimeUnit.SECONDS.toNanos(event) / EVENTS_PER_SECOND;
    }

    void arrive(int event, long nanos) {
        if (delays[event] == MISSING) {
            delays[event] = nanos - dueNanos(event);
            arrived++;
        }
    }

    boolean isComplete() {
        return arrived == delays.length;
    }

    /** The least delay that this percentage of the events from {@code first} on did not exceed. */
    double percentileMillis(int percent, int first) {
        long[] sorted = Arrays.stream(delays, first, delays.length).sorted().toArray();
        return sorted[(int) (((long) sorted.length * percent + 99) / 100) - 1] / 1e6;
    }
}
