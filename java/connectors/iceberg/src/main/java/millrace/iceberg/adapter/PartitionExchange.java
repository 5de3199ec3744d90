package millrace.iceberg.adapter;

import millrace.runtime.connector.Portable;
import millrace.runtime.connector.SinkExchange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** The distribution mode "hash": a keyBy of the partition's path, asked once for each in a batch. */
final class PartitionExchange implements SinkExchange, Portable {
    private static final long serialVersionUID = 1L;

    private final SinkPlan plan;

    PartitionExchange(SinkPlan plan) {
        this.plan = plan;
    }

    @Override
    public Router open(int count, int maxParallelism) {
        Partitioner partitioner = new Partitioner(plan);
        return (batch, channels) -> {
            int[] ofPartition =
                    partitioner.assign(batch, channels).stream()
                            .mapToInt(
                                    key ->
                                            KeyGroupRangeAssignment.assignKeyToParallelOperator(
                                                    key.toPath(), maxParallelism, count))
                            .toArray();
            for (int row = 0; row < batch.size(); row++) {
                channels[row] = ofPartition[channels[row]];
            }
        };
    }

    private Object writeReplace() {
        return Portable.envelope(this);
    }
}
