package millrace.iceberg.adapter;

import java.util.function.ToIntFunction;
import millrace.runtime.connector.Portable;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.SinkExchange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.iceberg.flink.sink.EqualityFieldKeySelector;

/** The keyBy that Iceberg puts before its writer: of a partition's path, or of the primary key. */
final class KeyExchange implements SinkExchange, Portable {
    private static final long serialVersionUID = 1L;

    private final SinkPlan plan;
    private final boolean byPartition;

    KeyExchange(SinkPlan plan, boolean byPartition) {
        this.plan = plan;
        this.byPartition = byPartition;
    }

    @Override
    public Router open(int count, int maxParallelism) {
        ToIntFunction<Object> channelOf =
                key ->
                        KeyGroupRangeAssignment.assignKeyToParallelOperator(
                                key, maxParallelism, count);
        return byPartition ? byPartition(channelOf) : byPrimaryKey(channelOf);
    }

    /** A path is costly, so each is made once for a batch. */
    private Router byPartition(ToIntFunction<Object> channelOf) {
        Partitioner partitioner = new Partitioner(plan);
        return (batch, channels) -> {
            int[] ofPartition =
                    partitioner.assign(batch, channels).stream()
                            .mapToInt(partition -> channelOf.applyAsInt(partition.toPath()))
                            .toArray();
            for (int row = 0; row < batch.size(); row++) {
                channels[row] = ofPartition[channels[row]];
            }
        };
    }

    private Router byPrimaryKey(ToIntFunction<Object> channelOf) {
        EqualityFieldKeySelector keys =
                new EqualityFieldKeySelector(plan.schema, plan.declared, plan.keys);
        BatchRows rows = new BatchRows(plan.type);
        return (batch, channels) -> {
            rows.pointTo(batch);
            for (int row = 0; row < batch.size(); row++) {
                channels[row] = channelOf.applyAsInt(keys.getKey(rows.view(row)));
            }
        };
    }

    private Object writeReplace() {
        return Portable.envelope(this);
    }
}
