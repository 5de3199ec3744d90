package millrace.kafka;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import millrace.formats.MessageEncoder;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.IOUtils;

/**
 * Hands Flink's writer each row of a batch: as an {@link EncodedRow}, or as it is if C++ leaves it
 * to Flink. It holds nothing back, so buffering, sending, transactions and state are Flink's.
 */
final class BatchWriter
        implements StatefulSinkWriter<Object, Object>, CommittingSinkWriter<Object, Object> {
    private final SinkWriter<Object> stock;
    private final RecordLayout layout;
    private final Counter rowsIn;
    private final BatchRows rows;
    private final boolean upserts;
    private final boolean buffers;

    /** Whether the buffer or a user's partitioner may keep a row, which must then be its own. */
    private final boolean keepsRows;

    /** What is read of an encoded row in the buffer. */
    private final int[] bufferedFields;

    private final RowData.FieldGetter[] bufferedGetters;

    private MessageEncoder keys;
    private MessageEncoder values;
    private BatchBuilder singleRow;

    @SuppressWarnings("unchecked")
    BatchWriter(
            SinkWriter<?> stock,
            SinkInternals internals,
            RecordLayout layout,
            boolean dropsFailingRows,
            WriterInitContext context) {
        this.stock = (SinkWriter<Object>) stock;
        this.layout = layout;
        rowsIn = context.metricGroup().getIOMetricGroup().getNumRecordsInCounter();
        rows = new BatchRows(layout.rowType);
        upserts = internals.upserts();
        buffers = internals.buffers();
        keepsRows = buffers || (internals.hasUserPartitioner() && !context.isObjectReuseEnabled());
        bufferedFields =
                IntStream.concat(
                                Arrays.stream(layout.keyFields),
                                Arrays.stream(layout.metadataFields))
                        .toArray();
        bufferedGetters =
                Arrays.stream(bufferedFields)
                        .mapToObj(i -> RowData.createFieldGetter(layout.rowType.getTypeAt(i), i))
                        .toArray(RowData.FieldGetter[]::new);
        try {
            if (layout.keyCodec != null) {
                keys = new MessageEncoder(layout.keyCodec, layout.keyFields);
            }
            values = new MessageEncoder(layout.valueCodec, layout.valueFields);
            RecordSerializer serializer =
                    new RecordSerializer(internals, keys, values, dropsFailingRows && !buffers);
            internals.install(stock, serializer);
            context.metricGroup()
                    .addGroup("millrace")
                    .gauge("rowsEncodedByFlink", serializer::rowsEncodedByFlink);
        } catch (RuntimeException | Error e) {
            IOUtils.closeAllQuietly(keys, values);
            throw e;
        }
    }

    @Override
    public void write(Object element, Context context) throws IOException, InterruptedException {
        if (element instanceof BatchRef) {
            BatchRef batch = (BatchRef) element;
            rowsIn.inc(batch.size() - 1); // Flink has counted one.
            writeBatch(batch, context);
        } else if (keepsRows) {
            writeAsBatch((RowData) element, context);
        } else {
            stock.write(element, context);
        }
    }

    /** A mere copy would not do: nested keys are equal only if they are of the same class. */
    private void writeAsBatch(RowData row, Context context)
            throws IOException, InterruptedException {
        if (singleRow == null) {
            singleRow = new BatchBuilder(layout.rowType, BatchBuilder.EVERYTHING, 1);
        }
        singleRow.clear();
        singleRow.add(row);
        writeBatch(singleRow.build(), context);
    }

    private void writeBatch(BatchRef batch, Context context)
            throws IOException, InterruptedException {
        rows.pointTo(batch);
        values.pointTo(batch);
        if (keys != null) {
            keys.pointTo(batch);
        }
        try {
            for (int row = 0; row < batch.size(); row++) {
                stock.write(encode(row), context);
            }
        } finally {
            rows.release();
        }
    }

    private RowData encode(int index) {
        RowData view = rows.view(index);
        RowKind kind = view.getRowKind();
        boolean tombstone = upserts && (kind == RowKind.DELETE || kind == RowKind.UPDATE_BEFORE);
        if ((keys != null && keys.isUnsure(index)) || (!tombstone && values.isUnsure(index))) {
            return keepsRows ? rows.copy(index) : view;
        }
        return new EncodedRow(
                buffers ? copyForBuffer(view) : keepsRows ? rows.copy(index) : view,
                keys == null ? null : keys.message(index),
                tombstone ? null : values.message(index));
    }

    private RowData copyForBuffer(RowData view) {
        GenericRowData copy = new GenericRowData(view.getRowKind(), view.getArity());
        for (int i = 0; i < bufferedFields.length; i++) {
            copy.setField(bufferedFields[i], bufferedGetters[i].getFieldOrNull(view));
        }
        return copy;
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
    @SuppressWarnings("unchecked")
    public Collection<Object> prepareCommit() throws IOException, InterruptedException {
        return ((CommittingSinkWriter<Object, Object>) stock).prepareCommit();
    }

    @Override
    @SuppressWarnings("unchecked")
    public List<Object> snapshotState(long checkpointId) throws IOException {
        return ((StatefulSinkWriter<Object, Object>) stock).snapshotState(checkpointId);
    }

    @Override
    public void close() throws Exception {
        try {
            stock.close();
        } finally {
            IOUtils.closeAllQuietly(keys, values, singleRow);
        }
    }
}
