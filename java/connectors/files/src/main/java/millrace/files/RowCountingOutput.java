package millrace.files;

import millrace.runtime.edge.BatchRef;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;

/**
 * A source's output, or a split's, that makes the source's counters count rows where Flink counts
 * records. It drops {@link ChunkBulkFormat#NOTHING}.
 */
final class RowCountingOutput implements ReaderOutput<Object> {
    private final ReaderOutput<Object> reader;
    private final SourceOutput<Object> target;
    private final SourceCounters counters;

    RowCountingOutput(
            ReaderOutput<Object> reader, SourceOutput<Object> target, SourceCounters counters) {
        this.reader = reader;
        this.target = target;
        this.counters = counters;
    }

    @Override
    public void collect(Object record) {
        collect(record, TimestampAssigner.NO_TIMESTAMP);
    }

    @Override
    public void collect(Object record, long timestamp) {
        if (record == ChunkBulkFormat.NOTHING) {
            counters.dropRecord();
            return;
        }
        if (record instanceof BatchRef) {
            counters.emitBatch(((BatchRef) record).size());
        }
        target.collect(record, timestamp);
    }

    @Override
    public SourceOutput<Object> createOutputForSplit(String splitId) {
        return new RowCountingOutput(reader, reader.createOutputForSplit(splitId), counters);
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
