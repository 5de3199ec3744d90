package millrace.runtime.operator;

import org.apache.flink.runtime.metrics.groups.TaskIOMetricGroup;
import org.apache.flink.streaming.api.operators.util.PausableRelativeClock;
import org.apache.flink.util.clock.SystemClock;

/**
 * Time that stands still while the task is under back pressure. It listens to the task from the
 * first reading on, so operators that never read it cost nothing.
 */
final class ActivityClock implements AutoCloseable {
    private final TaskIOMetricGroup task;

    private PausableRelativeClock clock;
    private long origin;

    ActivityClock(TaskIOMetricGroup task) {
        this.task = task;
    }

    /** Counts from 1. */
    long millis() {
        if (clock == null) {
            clock = new PausableRelativeClock(SystemClock.getInstance());
            task.registerBackPressureListener(clock);
            origin = clock.relativeTimeMillis() - 1;
        }
        return clock.relativeTimeMillis() - origin;
    }

    @Override
    public void close() {
        if (clock != null) {
            task.unregisterBackPressureListener(clock);
            clock = null;
        }
    }
}
