package millrace.fluss;

import java.io.IOException;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.table.types.logical.RowType;

/**
 * Fluss's sink, taking batches too. Its writer has no entry for more than a row, so it gets a view
 * of each, which it encodes before it returns. It has neither state nor a committer.
 */
final class RowViewSink implements Sink<Object> {
    private static final long serialVersionUID = 1L;

    private final Sink<Object> stock;
    private final RowType type;

    @SuppressWarnings("unchecked")
    RowViewSink(Sink<?> stock, RowType type) {
        this.stock = (Sink<Object>) stock;
        this.type = type;
    }

    @Override
    public SinkWriter<Object> createWriter(WriterInitContext context) throws IOException {
        return new Writer(
                stock.createWriter(context),
                new BatchRows(type),
                context.metricGroup().getIOMetricGroup().getNumRecordsInCounter());
    }

    private static final class Writer implements SinkWriter<Object> {
        private final SinkWriter<Object> stock;
        private final BatchRows rows;
        private final Counter rowsIn;

        Writer(SinkWriter<Object> stock, BatchRows rows, Counter rowsIn) {
            this.stock = stock;
            this.rows = rows;
            this.rowsIn = rowsIn;
        }

        @Override
        public void write(Object element, Context context)
                throws IOException, InterruptedException {
            if (!(element instanceof BatchRef)) {
                stock.write(element, context);
                return;
            }
            BatchRef batch = (BatchRef) element;
            rowsIn.inc(batch.size() - 1); // Flink has counted one.
            rows.pointTo(batch);
            try {
                for (int row = 0; row < batch.size(); row++) {
                    stock.write(rows.view(row), context);
                }
            } finally {
                rows.release();
            }
        }

        @Override
        public void writeWatermark(Watermark watermark) throws IOException, InterruptedException {
            stock.writeWatermark(watermark);
        }

        @Override
        public void flush(boolean endOfInput) throws IOException, InterruptedException {
            stock.flush(endOfInput);
        }

        @Override
        public void close() throws Exception {
            stock.close();
        }
    }
}
