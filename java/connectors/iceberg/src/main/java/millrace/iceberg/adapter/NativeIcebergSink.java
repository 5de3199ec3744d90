package millrace.iceberg.adapter;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import millrace.runtime.connector.Portable;
import millrace.runtime.edge.RoutedPartitioner;
import millrace.runtime.state.TaskMemory;
import org.apache.flink.api.common.SupportsConcurrentExecutionAttempts;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreWriteTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.iceberg.io.WriteResult;

/**
 * Iceberg's Sink V2 with another writer. Flink builds a sink's operators by the interfaces that it
 * has, so this has the same. All that follows the writer is Iceberg's.
 */
@SuppressWarnings("unchecked")
final class NativeIcebergSink
        implements Sink<Object>,
                SupportsPreWriteTopology<Object>,
                SupportsCommitter<Object>,
                SupportsPreCommitTopology<Object, Object>,
                SupportsPostCommitTopology<Object>,
                SupportsConcurrentExecutionAttempts,
                Portable {
    private static final long serialVersionUID = 1L;

    private final Sink<?> stock;
    private final SinkPlan plan;

    NativeIcebergSink(Sink<?> stock, SinkPlan plan) {
        this.stock = stock;
        this.plan = plan;
    }

    /** Requires: Iceberg adds nothing, or a keyBy. */
    @Override
    public DataStream<Object> addPreWriteTopology(DataStream<Object> input) {
        DataStream<Object> keyed =
                ((SupportsPreWriteTopology<Object>) stock).addPreWriteTopology(input);
        if (keyed == input) {
            return input;
        }
        PartitionTransformation<?> keyBy = (PartitionTransformation<?>) keyed.getTransformation();
        return new DataStream<>(
                input.getExecutionEnvironment(),
                new PartitionTransformation<>(
                        input.getTransformation(), new RoutedPartitioner(keyBy.getPartitioner())));
    }

    @Override
    public SinkWriter<Object> createWriter(WriterInitContext context) throws IOException {
        return new Writer(
                new TableWriter(
                        plan,
                        context.getTaskInfo(),
                        context.metricGroup(),
                        context.metricGroup().getIOMetricGroup().getNumRecordsInCounter(),
                        () -> TaskMemory.of(context)));
    }

    @Override
    public SimpleVersionedSerializer<Object> getWriteResultSerializer() {
        return ((SupportsPreCommitTopology<Object, Object>) stock).getWriteResultSerializer();
    }

    @Override
    public DataStream<CommittableMessage<Object>> addPreCommitTopology(
            DataStream<CommittableMessage<Object>> results) {
        return ((SupportsPreCommitTopology<Object, Object>) stock).addPreCommitTopology(results);
    }

    @Override
    public Committer<Object> createCommitter(CommitterInitContext context) throws IOException {
        return ((SupportsCommitter<Object>) stock).createCommitter(context);
    }

    @Override
    public SimpleVersionedSerializer<Object> getCommittableSerializer() {
        return ((SupportsCommitter<Object>) stock).getCommittableSerializer();
    }

    @Override
    public void addPostCommitTopology(DataStream<CommittableMessage<Object>> committed) {
        ((SupportsPostCommitTopology<Object>) stock).addPostCommitTopology(committed);
    }

    private Object writeReplace() {
        return Portable.envelope(this);
    }

    private static final class Writer implements CommittingSinkWriter<Object, WriteResult> {
        private final TableWriter writer;

        Writer(TableWriter writer) {
            this.writer = writer;
        }

        @Override
        public void write(Object record, Context context) throws IOException {
            writer.write(record);
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public Collection<WriteResult> prepareCommit() throws IOException {
            return List.of(writer.complete());
        }

        @Override
        public void close() throws Exception {
            writer.close();
        }
    }
}
