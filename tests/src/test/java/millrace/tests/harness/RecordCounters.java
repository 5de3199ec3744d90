package millrace.tests.harness;

import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Meter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricGroup;

/**
 * Keeps the record counters, Top-N's metrics and the signs of latencies, lags and drifts, of each
 * task and operator of jobs named {@link #JOB_NAME}.
 */
public final class RecordCounters extends KeepingReporter {
    public static final String JOB_NAME = "counted";

    private record Counted(String name, String subtask) {}

    private static final Map<String, Map<Counted, Metric>> BY_JOB = new ConcurrentHashMap<>();

    /** The counts of a job that has ended, by task or operator and metric, over all subtasks. */
    public static SortedMap<String, Long> take(Job job) {
        SortedMap<String, Long> counts = peek(job);
        Objects.requireNonNull(BY_JOB.remove(job.id().toString()), "the job was not counted");
        return counts;
    }

    /** Likewise of one that may still run. */
    public static SortedMap<String, Long> peek(Job job) {
        SortedMap<String, Long> counts = new TreeMap<>();
        BY_JOB.getOrDefault(job.id().toString(), Map.of())
                .forEach((key, metric) -> counts.merge(key.name, valueOf(key, metric), Long::sum));
        return counts;
    }

    private static long valueOf(Counted key, Metric metric) {
        if (metric instanceof Gauge<?> gauge) {
            long value = ((Number) gauge.getValue()).longValue();
            return key.name.matches(".*(Latency|Lag|Drift)") ? Long.signum(value) : value;
        }
        return metric instanceof Meter meter ? meter.getCount() : ((Counter) metric).getCount();
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        if (!name.matches(
                "numRecords(In|Out|InErrors)|.*RecordsDropped(Rate)?|watermarkLatency|topn\\..*"
                        + "|currentEmitEventTimeLag|watermarkAlignmentDrift")) {
            return;
        }
        Map<String, String> scope = group.getAllVariables();
        if (JOB_NAME.equals(scope.get("<job_name>"))) {
            String owner =
                    scope.containsKey("<operator_id>")
                            ? scope.get("<operator_id>") + " " + scope.get("<operator_name>")
                            : scope.get("<task_id>") + " task";
            BY_JOB.computeIfAbsent(scope.get("<job_id>"), id -> new ConcurrentHashMap<>())
                    .put(
                            new Counted(
                                    withoutNodeNumbers(owner) + " " + name,
                                    scope.get("<subtask_index>")),
                            metric);
        }
    }

    /** Flink numbers plan nodes and anonymous tables through the whole JVM. */
    public static String withoutNodeNumbers(String name) {
        return name.replaceAll("\\[\\d+]|\\$\\d+", "");
    }
}
