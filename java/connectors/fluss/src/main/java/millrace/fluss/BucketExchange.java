package millrace.fluss;

import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.SinkExchange;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.types.logical.RowType;

/** Asks Fluss's own partitioner where each row goes. It reads only the keys of a row's view. */
final class BucketExchange implements SinkExchange {
    private static final long serialVersionUID = 1L;

    private final StreamPartitioner<Object> stock;
    private final RowType type;

    @SuppressWarnings("unchecked")
    BucketExchange(StreamPartitioner<?> stock, RowType type) {
        this.stock = (StreamPartitioner<Object>) stock;
        this.type = type;
    }

    @Override
    public Router open(int channelCount, int maxParallelism) {
        stock.setup(channelCount);
        BatchRows rows = new BatchRows(type);
        StreamRecord<Object> record = new StreamRecord<>(null);
        SerializationDelegate<StreamRecord<Object>> delegate = new SerializationDelegate<>(null);
        delegate.setInstance(record);
        return (batch, channels) -> {
            rows.pointTo(batch);
            try {
                for (int row = 0; row < batch.size(); row++) {
                    record.replace(rows.view(row));
                    channels[row] = stock.selectChannel(delegate);
                }
            } finally {
                rows.release();
            }
        };
    }
}
