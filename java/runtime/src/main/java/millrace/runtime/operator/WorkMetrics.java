package millrace.runtime.operator;

import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.metrics.DescriptiveStatisticsHistogram;

/** How large an operator's batches are, and what it costs to make those that come as rows. */
final class WorkMetrics {
    private static final int RECENT_BATCHES = 128;

    final Histogram batchSize;
    final Counter rowEdgeIn;
    final Counter rowEdgeInNanos;

    WorkMetrics(MetricGroup operator) {
        MetricGroup group = groupOf(operator);
        batchSize =
                group.histogram("batchSize", new DescriptiveStatisticsHistogram(RECENT_BATCHES));
        rowEdgeIn = group.counter("rowEdgeIn");
        rowEdgeInNanos = group.counter("rowEdgeInNanos");
    }

    static MetricGroup groupOf(MetricGroup operator) {
        return operator.addGroup("millrace");
    }
}
