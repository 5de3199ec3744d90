package millrace.fluss.adapter;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.apache.fluss.client.table.scanner.ScanRecord;
import org.apache.fluss.exception.FetchException;
import org.apache.fluss.flink.source.deserializer.FlussDeserializationSchema;
import org.apache.fluss.record.LogRecord;
import org.apache.fluss.record.LogRecordReadContext;
import org.apache.fluss.row.GenericRow;
import org.apache.fluss.row.InternalRow;

/** Has Fluss's own code read a run that C++ is unsure of, so that its rows or its error result. */
final class StockRows implements AutoCloseable {
    private final FlussDeserializationSchema<Object> deserializer;
    private final SourceSpec spec;
    private final Map<LogLayout, LogRecordReadContext> contexts = new HashMap<>();

    private BatchBuilder builder;

    // The log batch that was read last, which the next run may go on with.
    private SlicedBatch batch;
    private Iterator<LogRecord> records;
    private int position;

    StockRows(FlussDeserializationSchema<Object> deserializer, SourceSpec spec) {
        this.deserializer = deserializer;
        this.spec = spec;
    }

    /** Valid until the next call. */
    BatchRef read(Run run) throws Exception {
        if (builder == null) {
            builder = new BatchBuilder(spec.type(), spec.demand(), spec.batchSize());
        }
        builder.clear();
        for (Slice slice : run.slices) {
            long timestamp = RunDecoder.recordTimestamp(slice.batch);
            for (ScanRecord row = next(slice, run); row != null; row = next(slice, run)) {
                builder.add(new StreamRecord<>(deserializer.deserialize(row), timestamp));
            }
        }
        return builder.build();
    }

    /** Null after the slice's last row. */
    private ScanRecord next(Slice slice, Run run) {
        LogRecordReadContext context =
                contexts.computeIfAbsent(slice.batch.layout, LogLayout::newContext);
        try {
            if (slice.batch != batch) {
                records = slice.batch.rows(context);
                batch = slice.batch;
                position = 0;
            }
            // Fluss fails at a row that the header has not counted.
            int end = slice.first + slice.count;
            while ((position < end || end == batch.getRecordCount()) && records.hasNext()) {
                LogRecord record = records.next();
                if (position++ >= slice.first) {
                    return copy(record, context.getSelectedFieldGetters());
                }
            }
            return null;
        } catch (RuntimeException e) {
            throw new FetchException("Fluss could not read the " + run + ".", e);
        }
    }

    private static ScanRecord copy(LogRecord record, InternalRow.FieldGetter[] getters) {
        GenericRow row = new GenericRow(getters.length);
        for (int i = 0; i < getters.length; i++) {
            row.setField(i, getters[i].getFieldOrNull(record.getRow()));
        }
        return new ScanRecord(record.logOffset(), record.timestamp(), record.getChangeType(), row);
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(builder);
        IOUtils.closeAllQuietly(contexts.values());
    }
}
