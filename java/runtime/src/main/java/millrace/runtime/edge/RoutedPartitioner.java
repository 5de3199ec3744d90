package millrace.runtime.edge;

import org.apache.flink.runtime.io.network.api.writer.SubtaskStateMapper;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.streaming.runtime.partitioner.ConfigurableStreamPartitioner;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * A sink's own partitioner, which goes on placing rows. A batch comes from a {@link BatchScatter},
 * which has already chosen its channel.
 */
public final class RoutedPartitioner extends StreamPartitioner<Object>
        implements ConfigurableStreamPartitioner {
    private static final long serialVersionUID = 1L;

    private final StreamPartitioner<Object> stock;

    @SuppressWarnings("unchecked")
    public RoutedPartitioner(StreamPartitioner<?> stock) {
        this.stock = (StreamPartitioner<Object>) stock;
    }

    @Override
    public int selectChannel(SerializationDelegate<StreamRecord<Object>> record) {
        Object value = record.getInstance().getValue();
        return value instanceof BatchRef ? ((BatchRef) value).channel : stock.selectChannel(record);
    }

    @Override
    public void setup(int channels) {
        super.setup(channels);
        stock.setup(channels);
    }

    @Override
    public void configure(int maxParallelism) {
        if (stock instanceof ConfigurableStreamPartitioner) {
            ((ConfigurableStreamPartitioner) stock).configure(maxParallelism);
        }
    }

    @Override
    public StreamPartitioner<Object> copy() {
        return new RoutedPartitioner(stock.copy());
    }

    @Override
    public SubtaskStateMapper getUpstreamSubtaskStateMapper() {
        return stock.getUpstreamSubtaskStateMapper();
    }

    @Override
    public SubtaskStateMapper getDownstreamSubtaskStateMapper() {
        return stock.getDownstreamSubtaskStateMapper();
    }

    @Override
    public boolean isPointwise() {
        return stock.isPointwise();
    }

    @Override
    public boolean isSupportsUnalignedCheckpoint() {
        return super.isSupportsUnalignedCheckpoint() && stock.isSupportsUnalignedCheckpoint();
    }

    @Override
    public String toString() {
        return stock.toString();
    }
}
