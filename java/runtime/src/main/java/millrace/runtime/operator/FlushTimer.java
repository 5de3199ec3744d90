package millrace.runtime.operator;

import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.util.function.RunnableWithException;

/** Passes held rows on after a while, in the task's thread. At most one timer is pending. */
final class FlushTimer {
    private final ProcessingTimeService clock;
    private final RunnableWithException flush;
    private boolean isSet;

    FlushTimer(ProcessingTimeService clock, RunnableWithException flush) {
        this.clock = clock;
        this.flush = flush;
    }

    boolean isSet() {
        return isSet;
    }

    /** Requires that it is not set. */
    void set(long millis) {
        isSet = true;
        // Flink fires a timer one millisecond after its time.
        clock.registerTimer(
                clock.getCurrentProcessingTime() + millis - 1,
                time -> {
                    isSet = false;
                    flush.run();
                });
    }
}
