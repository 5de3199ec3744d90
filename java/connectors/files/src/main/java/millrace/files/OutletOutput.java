package millrace.files;

import millrace.runtime.edge.BatchRef;
import millrace.runtime.operator.SourceOutlet;
import millrace.runtime.operator.SplitRuns;
import millrace.runtime.operator.SplitWatermarks;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.metrics.Counter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.ExceptionUtils;

/**
 * A source's output, or a split's, that takes {@link ChunkBulkFormat}'s records to the outlet.
 * Flink's reader has counted each as one row, which it puts right.
 */
final class OutletOutput implements ReaderOutput<Object> {
    private final ReaderOutput<Object> reader;
    private final SourceOutput<Object> target;
    private final SourceOutlet outlet;
    private final Counter rowsIn;
    private final SplitWatermarks split;
    private final SplitRuns runs = new SplitRuns();

    OutletOutput(
            ReaderOutput<Object> reader,
            SourceOutput<Object> target,
            SourceOutlet outlet,
            Counter rowsIn) {
        this.reader = reader;
        this.target = target;
        this.outlet = outlet;
        this.rowsIn = rowsIn;
        split = new SplitWatermarks(target);
    }

    @Override
    public void collect(Object record) {
        collect(record, TimestampAssigner.NO_TIMESTAMP);
    }

    @Override
    public void collect(Object record, long timestamp) {
        try {
            if (record == ChunkBulkFormat.NOTHING) {
                rowsIn.dec();
            } else if (record instanceof BatchRef) {
                BatchRef batch = (BatchRef) record;
                rowsIn.inc(batch.size() - 1);
                runs.clear();
                runs.extend(split, batch.size());
                outlet.emit(batch, runs);
            } else {
                outlet.add((RowData) record, timestamp, split);
            }
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
        }
    }

    @Override
    public SourceOutput<Object> createOutputForSplit(String splitId) {
        return new OutletOutput(reader, reader.createOutputForSplit(splitId), outlet, rowsIn);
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
