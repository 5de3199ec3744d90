package millrace.runtime.connector;

import java.io.IOException;
import java.util.List;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.operator.SourceOutlet;
import millrace.runtime.operator.SourceSpec;
import millrace.runtime.operator.SplitRuns;
import millrace.runtime.operator.SplitWatermarks;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;

/**
 * Wraps a connector's reader whose records are each a BatchRef, a RowData or {@link #NOTHING}, and
 * takes them to the outlet. Consecutive rows make one batch. The connector's reader counts each
 * record as one row, which this puts right.
 */
public final class BatchSourceReader<S extends SourceSplit> extends WrappingReader<S> {
    /**
     * Stands for a step that gave no row. Flink's reader recurses for every fetch without a record,
     * which would overflow the stack while restoring far into a file.
     */
    public static final Object NOTHING = new Object();

    /** What the connector's reader makes its batches with. */
    public interface Decoding extends AutoCloseable {
        /** On the task's thread, once that has its memory budget, before any split is read. */
        default void open() throws Exception {}

        /** After the reader has closed, which may have left its fetcher's thread running. */
        @Override
        void close() throws IOException;
    }

    private final Decoding decoding;
    private final SourceOutlet outlet;
    private final Counter rowsIn;

    private boolean opened;
    private Intake intake;

    public BatchSourceReader(
            SourceReader<Object, S> stock,
            Decoding decoding,
            SourceSpec spec,
            SourceReaderContext context) {
        super(stock);
        this.decoding = decoding;
        outlet = new SourceOutlet(spec, context);
        rowsIn = context.metricGroup().getIOMetricGroup().getNumRecordsInCounter();
    }

    /** Restored splits come before {@link #start}, and set the fetcher going. */
    @Override
    public void addSplits(List<S> splits) {
        openOnce();
        stock.addSplits(splits);
    }

    @Override
    public void start() {
        openOnce();
        stock.start();
    }

    private void openOnce() {
        if (opened) {
            return;
        }
        opened = true;
        outlet.open();
        try {
            decoding.open();
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Object> output) throws Exception {
        if (intake == null) {
            intake = new Intake(output, new ToOutlet());
        }
        try {
            InputStatus status = stock.pollNext(intake);
            for (int steps = 1; steps < BatchRef.MAX_ROWS && outlet.holdsRows(); steps++) {
                if (status != InputStatus.MORE_AVAILABLE) {
                    break;
                }
                status = stock.pollNext(intake);
            }
            return status;
        } finally {
            outlet.flush();
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(stock, decoding, outlet);
    }

    private final class ToOutlet implements Intake.Holder {
        private final SplitRuns runs = new SplitRuns();

        @Override
        public void add(Object record, long timestamp, SplitWatermarks split) {
            try {
                if (record == NOTHING) {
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
        public void flush() {
            try {
                outlet.flush();
            } catch (Exception e) {
                ExceptionUtils.rethrow(e);
            }
        }
    }
}
