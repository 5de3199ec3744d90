package millrace.tests.harness;

import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricGroup;

/**
 * Keeps the gauges in Millrace's metric group and mini-batch's, of jobs named {@link #JOB_NAME} or
 * {@link RecordCounters#JOB_NAME}.
 */
public final class StateGauges extends KeepingReporter {
    public static final String JOB_NAME = "gauged";

    private static final ConcurrentMap<String, List<Gauge<?>>> GAUGES = new ConcurrentHashMap<>();

    /** A value for each subtask of each stateful operator. */
    public static List<Long> read(Job job, String name) {
        return readNumbers(job, name).stream().map(Number::longValue).toList();
    }

    public static List<Number> readNumbers(Job job, String name) {
        return GAUGES.getOrDefault(job.id() + name, List.of()).stream()
                .map(gauge -> (Number) gauge.getValue())
                .toList();
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        String job = group.getAllVariables().get("<job_name>");
        if (metric instanceof Gauge
                && (JOB_NAME.equals(job) || RecordCounters.JOB_NAME.equals(job))
                && (group.getMetricIdentifier(name).endsWith(".millrace." + name)
                        || name.matches(".*[bB]undle.*|currentBatch"))) {
            GAUGES.computeIfAbsent(
                            group.getAllVariables().get("<job_id>") + name,
                            key -> new CopyOnWriteArrayList<>())
                    .add((Gauge<?>) metric);
        }
    }
}
