package millrace.tests.harness;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricGroup;

/** Keeps every metric of the first subtask of each operator, of jobs named {@link #JOB_NAME}. */
public final class AllMetrics extends KeepingReporter {
    public static final String JOB_NAME = "all-metrics";

    private static final Map<String, Map<String, Metric>> BY_JOB = new ConcurrentHashMap<>();

    /** By the operator's name, a blank, and the metric's name with its groups. */
    public static SortedMap<String, Metric> take(Job job) {
        return new TreeMap<>(BY_JOB.remove(job.id().toString()));
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        Map<String, String> scope = group.getAllVariables();
        if (JOB_NAME.equals(scope.get("<job_name>"))
                && scope.containsKey("<operator_name>")
                && scope.get("<subtask_index>").equals("0")) {
            String identifier = group.getMetricIdentifier(name);
            String operator = RecordCounters.withoutNodeNumbers(scope.get("<operator_name>"));
            BY_JOB.computeIfAbsent(scope.get("<job_id>"), id -> new ConcurrentHashMap<>())
                    .put(operator + " " + identifier.replaceFirst(".*?\\.0\\.(?!\\d)", ""), metric);
        }
    }
}
