package millrace.runtime.operator;

import java.util.function.Consumer;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.BatchSlicer;
import millrace.runtime.edge.RowFailures;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drives Flink's watermark generators, one per split, from a source's batches.
 *
 * <p>A generator keeps the largest watermark that it has computed, and notes that its split is not
 * idle. So C++ computes each row's, and the generator is shown only the rows that matter to it.
 * Whatever it emits or throws comes behind the row that it was shown, as in Flink.
 */
final class PushedWatermarks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PushedWatermarks.class);

    private final SourceSpec.Watermarks spec;
    private final boolean ignoresFailures;
    private final Consumer<BatchRef> receiver;
    private final BatchRows rows;
    private final BatchSlicer slicer = new BatchSlicer();
    private final Cut cut = new Cut();

    /** The watermarks of the batch's first {@code computed} rows. */
    private final long[] times = new long[BatchRef.MAX_ROWS];

    private int computed;
    private RuntimeContext context;
    private DetachedOperator calc;

    // The batch, how many of its rows were sent, and the row and split that a generator is at.
    private BatchRef batch;
    private int sent;
    private int row;
    private SplitWatermarks split;

    PushedWatermarks(SourceSpec source, Consumer<BatchRef> receiver) {
        spec = source.watermarks;
        ignoresFailures = source.output.dropsFailingRows;
        this.receiver = receiver;
        rows = new BatchRows(source.type(), true);
    }

    void open(RuntimeContext context) throws Exception {
        this.context = context;
        if (spec.calc != null) {
            calc = new DetachedOperator(spec.calc, context);
            calc.open(
                    result -> {
                        BatchRows.copyMillis(result, 0, times, computed);
                        computed += result.size();
                    });
        }
    }

    /** Sends the batch to the receiver, in parts if watermarks fall between its rows. */
    void pass(BatchRef next, SplitRuns runs) throws Exception {
        batch = next;
        sent = 0;
        compute();
        if (!spec.onEvent && computed == batch.size()) {
            sendUpTo(computed);
        }
        rows.pointTo(batch);
        try {
            for (int run = 0; run < runs.count(); run++) {
                split = runs.split(run);
                int start = runs.start(run);
                int end = runs.end(run);
                if (end > computed) {
                    showAll(start, end);
                } else if (spec.onEvent) {
                    showRisingRows(start, end);
                } else {
                    showHighestRow(start, end);
                }
            }
        } finally {
            rows.release();
        }
        sendUpTo(batch.size());
    }

    private void compute() throws Exception {
        computed = 0;
        if (calc == null) {
            return;
        }
        try {
            calc.process(batch);
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            LOG.debug("A watermark failed. Flink's generator is about to meet that row.", e);
            calc.close();
            open(context);
        }
    }

    private void showAll(int start, int end) {
        for (int i = start; i < end; i++) {
            show(i);
        }
    }

    private void showRisingRows(int start, int end) {
        show(start);
        for (int i = start + 1; i < end; i++) {
            if (times[i] > times[row]) {
                show(i);
            }
        }
    }

    private void showHighestRow(int start, int end) {
        int highest = start;
        long time = times[start];
        for (int i = start + 1; i < end; i++) {
            if (times[i] > time) {
                highest = i;
                time = times[i];
            }
        }
        show(highest);
    }

    private void show(int shown) {
        row = shown;
        try {
            tell(split, rows.view(row), cut);
        } catch (RuntimeException e) {
            sendUpTo(row + 1);
            throw e;
        }
        cut.forward();
    }

    /** Shows a split's generator one row. */
    void tell(SplitWatermarks of, RowData event, WatermarkOutput output) {
        try {
            // The generators of SQL ignore the record's timestamp.
            of.generator.onEvent(event, TimestampAssigner.NO_TIMESTAMP, output);
        } catch (RuntimeException e) {
            if (!ignoresFailures || !RowFailures.mayDrop(event, e)) {
                throw e;
            }
        }
    }

    private void sendUpTo(int end) {
        if (end > sent) {
            BatchRef part = slicer.slice(batch, sent, end - sent);
            sent = end;
            receiver.accept(part);
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(calc, slicer);
    }

    /**
     * Holds a watermark until the generator has returned, which would wrap a consumer's failure.
     */
    private final class Cut implements WatermarkOutput {
        private Watermark held;

        void forward() {
            if (held != null) {
                Watermark watermark = held;
                held = null;
                sendUpTo(row + 1);
                split.output.emitWatermark(watermark);
            }
        }

        @Override
        public void emitWatermark(Watermark watermark) {
            held = watermark;
        }

        @Override
        public void markIdle() {
            sendUpTo(row + 1);
            split.output.markIdle();
        }

        @Override
        public void markActive() {
            sendUpTo(row + 1);
            split.output.markActive();
        }
    }
}
