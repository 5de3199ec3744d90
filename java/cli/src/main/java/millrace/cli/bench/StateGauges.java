package millrace.cli.bench;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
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

/** Keeps Millrace's gauges of the jobs in this JVM. */
public final class StateGauges implements MetricReporterFactory, MetricReporter {
    private record Name(String job, String gauge) {}

    private static final Map<Name, List<Gauge<?>>> GAUGES = new ConcurrentHashMap<>();

    /** Over all operators and subtasks; empty on stock Flink. */
    static OptionalDouble sum(JobID job, String name) {
        return GAUGES.getOrDefault(new Name(job.toString(), name), List.of()).stream()
                .mapToDouble(gauge -> ((Number) gauge.getValue()).doubleValue())
                .reduce(Double::sum);
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        boolean isWanted = name.equals("cacheMisses") || name.equals("memoryUsed");
        if (isWanted && metric instanceof Gauge<?> gauge) {
            GAUGES.computeIfAbsent(
                            new Name(group.getAllVariables().get("<job_id>"), name),
                            absent -> new CopyOnWriteArrayList<>())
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
