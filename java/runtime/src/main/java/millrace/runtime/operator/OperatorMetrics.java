package millrace.runtime.operator;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MeterView;
import org.apache.flink.metrics.MetricGroup;

/** The counters that C++ names, and what Flink's window operators report besides. */
final class OperatorMetrics {
    private static final Map<String, String> RATES_BY_COUNTER =
            Map.of(
                    "numLateRecordsDropped", "lateRecordsDroppedRate",
                    "leftNumLateRecordsDropped", "leftLateRecordsDroppedRate",
                    "rightNumLateRecordsDropped", "rightLateRecordsDroppedRate");

    private final MetricGroup group;
    private final boolean ofWindows;
    private final Map<String, Counter> counters = new HashMap<>();

    private volatile long watermark = Long.MIN_VALUE;

    OperatorMetrics(MetricGroup group, boolean ofWindows) {
        this.group = group;
        this.ofWindows = ofWindows;
        if (ofWindows) {
            group.gauge("watermarkLatency", this::watermarkLatency);
        }
    }

    void count(String name, long amount) {
        counters.computeIfAbsent(name, this::addCounter).inc(amount);
    }

    void advanceWatermark(long time) {
        if (ofWindows && time > watermark) {
            watermark = time;
        }
    }

    private Counter addCounter(String name) {
        Counter counter = group.counter(name);
        if (ofWindows && RATES_BY_COUNTER.containsKey(name)) {
            group.meter(RATES_BY_COUNTER.get(name), new MeterView(counter));
        }
        return counter;
    }

    private long watermarkLatency() {
        long time = watermark;
        return time < 0 ? 0 : System.currentTimeMillis() - time;
    }
}
