package millrace.cli.bench;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.api.common.JobID;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** Keeps Millrace's cacheMisses gauges of the jobs in this JVM. */
public final class CacheMisses implements MetricReporterFactory, MetricReporter {
    private static final Map<String, List<Gauge<?>>> BY_JOB = new ConcurrentHashMap<>();

    /** Over all operators and subtasks; NaN on stock Flink. */
    static double of(JobID job) {
        return BY_JOB.getOrDefault(job.toString(), List.of()).stream()
                .mapToDouble(gauge -> ((Number) gauge.getValue()).doubleValue())
                .reduce(Double::sum)
                .orElse(Double.NaN);
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        if (name.equals("cacheMisses") && metric instanceof Gauge<?> gauge) {
            BY_JOB.computeIfAbsent(
                            group.getAllVariables().get("<job_id>"),
                            job -> new CopyOnWriteArrayList<>())
                    .add(gauge);
        }
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

    @Override
    public MetricReporter createMetricReporter(Properties properties) {
        return this;
    }

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}
}
