package millrace.kafka;

import java.io.IOException;
import java.util.Collection;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.IOUtils;

/**
 * Flink's Kafka sink, taking batches too. Flink builds a sink's operators by the interfaces that it
 * has, so this has the same. The committer, the writer's state and their serializers are Flink's.
 */
class BatchSink
        implements Sink<Object>, SupportsWriterState<Object, Object>, SupportsCommitter<Object> {
    private static final long serialVersionUID = 1L;

    final Sink<?> stock;
    private final RecordLayout layout;

    private boolean dropsFailingRows;

    private BatchSink(Sink<?> stock, RecordLayout layout) {
        this.stock = stock;
        this.layout = layout;
    }

    static BatchSink around(Sink<?> stock, RecordLayout layout) {
        return stock instanceof SupportsPostCommitTopology
                ? new WithPostCommitTopology(stock, layout)
                : new BatchSink(stock, layout);
    }

    /** Unless they were buffered: Flink's buffer keeps such a row, and fails at it again. */
    void dropFailingRows() {
        dropsFailingRows = true;
    }

    @Override
    public SinkWriter<Object> createWriter(WriterInitContext context) throws IOException {
        return wrap(stock.createWriter(context), context);
    }

    @Override
    public StatefulSinkWriter<Object, Object> restoreWriter(
            WriterInitContext context, Collection<Object> state) throws IOException {
        return wrap(stateful().restoreWriter(context, state), context);
    }

    private BatchWriter wrap(SinkWriter<?> writer, WriterInitContext context) throws IOException {
        BatchWriter wrapper = null;
        try {
            wrapper =
                    new BatchWriter(
                            writer, new SinkInternals(stock), layout, dropsFailingRows, context);
            return wrapper;
        } catch (ReflectiveOperationException e) {
            throw new IOException("The Kafka connector is not the one that planned the job.", e);
        } finally {
            if (wrapper == null) {
                IOUtils.closeQuietly(writer);
            }
        }
    }

    @Override
    public SimpleVersionedSerializer<Object> getWriterStateSerializer() {
        return stateful().getWriterStateSerializer();
    }

    @Override
    public Committer<Object> createCommitter(CommitterInitContext context) throws IOException {
        return committing().createCommitter(context);
    }

    @Override
    public SimpleVersionedSerializer<Object> getCommittableSerializer() {
        return committing().getCommittableSerializer();
    }

    @SuppressWarnings("unchecked")
    private SupportsWriterState<Object, Object> stateful() {
        return (SupportsWriterState<Object, Object>) stock;
    }

    @SuppressWarnings("unchecked")
    private SupportsCommitter<Object> committing() {
        return (SupportsCommitter<Object>) stock;
    }

    private static final class WithPostCommitTopology extends BatchSink
            implements SupportsPostCommitTopology<Object> {
        private static final long serialVersionUID = 1L;

        WithPostCommitTopology(Sink<?> stock, RecordLayout layout) {
            super(stock, layout);
        }

        @Override
        @SuppressWarnings("unchecked")
        public void addPostCommitTopology(DataStream<CommittableMessage<Object>> committed) {
            ((SupportsPostCommitTopology<Object>) stock).addPostCommitTopology(committed);
        }
    }
}
