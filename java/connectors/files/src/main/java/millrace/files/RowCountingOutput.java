package millrace.files;

import millrace.runtime.edge.BatchRef;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.OperatorIOMetricGroup;

/**
 * A source's output, or a split's, that makes the source's counters count rows where Flink counts
 * records. It drops {@link JsonBulkFormat#NOTHING}.
 */
final class RowCountingOutput implements ReaderOutput<Object> {
    private final ReaderOutput<Object> reader;
    private final SourceOutput<Object> target;
    private final OperatorIOMetricGroup metrics;
    private final Counter rowsIn;
    private final Counter rowsOut;

    RowCountingOutput(
            ReaderOutput<Object> reader,
            SourceOutput<Object> target,
            OperatorIOMetricGroup metrics) {
        this.reader = reader;
        this.target = target;
        this.metrics = metrics;
        rowsIn = metrics.getNumRecordsInCounter();
        rowsOut = metrics.getNumRecordsOutCounter();
    }

    @Override
    public void collect(Object record) {
        collect(record, TimestampAssigner.NO_TIMESTAMP);
    }

    @Override
    public void collect(Object record, long timestamp) {
        if (record == JsonBulkFormat.NOTHING) {
            rowsIn.dec();
            return;
        }
        if (record instanceof BatchRef) {
            int uncounted = ((BatchRef) record).size() - 1;
            rowsIn.inc(uncounted);
            rowsOut.inc(uncounted);
        }
        target.collect(record, timestamp);
    }

    @Override
    public SourceOutput<Object> createOutputForSplit(String splitId) {
        return new RowCountingOutput(reader, reader.createOutputForSplit(splitId), metrics);
    }

    @Override
    public void releaseOutputForSplit(String splitId) {
        reader.releaseOutputForSplit(splitId);
    }

    @Override
    public void emitWatermark(Watermark watermark) {
        target.emitWatermark(watermark);
    }

    @Override
    public void markIdle() {
        target.markIdle();
    }

    @Override
    public void markActive() {
        target.markActive();
    }
}
