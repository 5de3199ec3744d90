package millrace.iceberg.adapter;

import java.io.IOException;
import millrace.runtime.connector.Portable;
import millrace.runtime.state.TaskMemory;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.flink.sink.FlinkWriteResult;

/** Stands in for the IcebergStreamWriter of the default sink, and feeds the same committer. */
final class WriterOperator extends AbstractStreamOperator<FlinkWriteResult>
        implements OneInputStreamOperator<Object, FlinkWriteResult>, BoundedOneInput, Portable {
    private static final long serialVersionUID = 1L;

    /** What the committer takes for the checkpoint that follows the last row. */
    private static final long END_OF_INPUT = Long.MAX_VALUE;

    private final SinkPlan plan;

    private transient TableWriter writer;
    private transient boolean ended;

    WriterOperator(SinkPlan plan) {
        this.plan = plan;
    }

    @Override
    public void open() throws Exception {
        writer =
                new TableWriter(
                        plan,
                        getRuntimeContext().getTaskInfo(),
                        metrics,
                        metrics.getIOMetricGroup().getNumRecordsInCounter(),
                        () -> new TaskMemory(this));
    }

    @Override
    public void processElement(StreamRecord<Object> record) throws IOException {
        writer.write(record.getValue());
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws IOException {
        // Iceberg's writer, too, sends nothing at the first barrier after its end.
        if (!ended) {
            handOn(checkpointId);
        }
        ended = false;
    }

    @Override
    public void endInput() throws IOException {
        handOn(END_OF_INPUT);
        ended = true;
    }

    private void handOn(long checkpointId) throws IOException {
        output.collect(new StreamRecord<>(new FlinkWriteResult(checkpointId, writer.complete())));
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(super::close, writer);
    }

    private Object writeReplace() {
        return Portable.envelope(this);
    }
}
