package millrace.runtime.operator;

import millrace.runtime.NativeLibrary;
import millrace.runtime.PrivateField;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.state.TaskMemory;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.runtime.metrics.groups.InternalSourceReaderMetricGroup;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;

/**
 * Where a native source's reader leaves its batches, in place of Flink's SourceOutput. That has one
 * output, and takes a record for one row of one split. Here a batch may span splits, and reaches
 * each consumer as a native operator's does. Watermarks and metrics are still Flink's.
 *
 * <p>Threading: the task's thread only, inside the reader's pollNext.
 */
public final class SourceOutlet implements AutoCloseable {
    private final SourceSpec spec;
    private final SourceOperator<?, ?> host;
    private final InternalSourceReaderMetricGroup metrics;
    private final OutputRouter router;
    private final BatchRows sentRows;
    private final StreamRecord<Object> record = new StreamRecord<>(null);
    private final SplitRuns pendingRuns = new SplitRuns();

    private TaskMemory memory;
    private PushedWatermarks watermarks;

    /** Made for the first row, as most sources only ever have batches. */
    private BatchBuilder pending;

    @SuppressWarnings("unchecked")
    public SourceOutlet(SourceSpec spec, SourceReaderContext context) {
        NativeLibrary.require(spec.buildId);
        this.spec = spec;
        // The context is an inner class of the source's operator.
        host = PrivateField.read(context, "this$0", SourceOperator.class);
        metrics = host.getSourceMetricGroup();
        router =
                new OutputRouter(
                        spec.output, host, PrivateField.read(host, "output", Output.class));
        sentRows = new BatchRows(spec.type());
    }

    /** Call when the reader starts. From then on the task's thread has its memory budget. */
    public void open() {
        try {
            memory = new TaskMemory(host);
            router.open();
            if (spec.watermarks != null) {
                watermarks = new PushedWatermarks(spec, this::send);
                watermarks.open(host.getRuntimeContext());
            }
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
        }
    }

    /** Emits the rows that were added, and then the batch, which may be empty. */
    public void emit(BatchRef batch, SplitRuns runs) throws Exception {
        if (batch.size() > 0) {
            flush();
            pass(batch, runs);
        }
    }

    /** Takes a row that Flink's code has made. Call {@link #flush} before pollNext returns. */
    public void add(RowData row, long timestamp, SplitWatermarks split) throws Exception {
        if (spec.output.routes.isEmpty()) {
            metrics.recordEmitted(timestamp);
            router.emitRow(record.replace(row, timestamp));
            if (watermarks != null) {
                watermarks.tell(split, row, split.output);
            }
            return;
        }
        if (pending == null) {
            pending = new BatchBuilder(spec.type(), spec.demand(), spec.batchSize());
        }
        pending.add(record.replace(row, timestamp));
        pendingRuns.extend(split, pending.size());
        if (pending.isFull()) {
            flush();
        }
    }

    public boolean holdsRows() {
        return pendingRuns.count() > 0;
    }

    public void flush() throws Exception {
        if (!holdsRows()) {
            return;
        }
        try {
            pass(pending.build(), pendingRuns);
        } finally {
            pending.clear();
            pendingRuns.clear();
        }
    }

    private void pass(BatchRef batch, SplitRuns runs) throws Exception {
        if (watermarks == null) {
            send(batch);
        } else {
            watermarks.pass(batch, runs);
        }
    }

    private void send(BatchRef batch) {
        sentRows.pointTo(batch);
        sentRows.stamp(batch.size() - 1, record);
        metrics.recordEmitted(record.getTimestamp());
        router.emit(batch);
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(watermarks, pending, router, memory);
    }
}
