package millrace.fluss.adapter;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import millrace.columnar.LogDecoder;
import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.IOUtils;
import org.apache.fluss.flink.source.deserializer.FlussDeserializationSchema;
import org.apache.fluss.flink.utils.FlinkConversions;
import org.apache.fluss.record.LogRecord;
import org.apache.fluss.types.RowType;

/**
 * Stands in for the connector's deserializer, on the task's thread. A {@link Run} gives a batch,
 * which lasts until the next. Any other record, such as a snapshot's, gives the connector's row.
 */
final class RunDecoder implements FlussDeserializationSchema<Object>, BatchSourceReader.Decoding {
    private final FlussDeserializationSchema<Object> stock;
    private final SourceSpec spec;
    private final StockRows stockRows;

    /** The decoder's number for each of Fluss's schema ids. */
    private final Map<LogLayout, Map<Short, Integer>> schemas = new HashMap<>();

    private LogDecoder decoder;
    private SlicedBatch loaded;
    private long rowsDecodedByFluss;

    RunDecoder(FlussDeserializationSchema<Object> stock, SourceSpec spec, MetricGroup metrics) {
        this.stock = stock;
        this.spec = spec;
        stockRows = new StockRows(stock, spec);
        metrics.addGroup("millrace").gauge("rowsDecodedByFluss", () -> rowsDecodedByFluss);
    }

    @Override
    public void open() throws IOException {
        decoder = new LogDecoder(spec.type(), spec.demand());
    }

    @Override
    public void open(InitializationContext context) throws Exception {
        stock.open(context);
    }

    @Override
    public Object deserialize(LogRecord record) throws Exception {
        if (!(record instanceof Run)) {
            rowsDecodedByFluss++;
            return stock.deserialize(record);
        }
        Run run = (Run) record;
        if (decode(run)) {
            return decoder.finish();
        }
        run.slices.forEach(slice -> rowsDecodedByFluss += slice.count);
        return stockRows.read(run);
    }

    private boolean decode(Run run) {
        if (run.slices.get(0).batch != loaded) {
            loaded = null;
        }
        decoder.begin(loaded != null);
        for (Slice slice : run.slices) {
            if ((slice.batch != loaded && !load(slice.batch))
                    || !decoder.append(slice.first, slice.count, recordTimestamp(slice.batch))) {
                return false;
            }
        }
        return true;
    }

    private boolean load(SlicedBatch batch) {
        ByteBuffer body = batch.body();
        if (body == null) {
            return false;
        }
        int schema =
                schemas.computeIfAbsent(batch.layout, layout -> new HashMap<>())
                        .computeIfAbsent(batch.schemaId(), id -> addSchema(batch.layout, id));
        decoder.load(schema, batch.getRecordCount(), batch.hasChangeTypes(), body);
        loaded = batch;
        return true;
    }

    private int addSchema(LogLayout layout, short id) {
        return decoder.addSchema(
                FlinkConversions.toFlinkRowType(layout.storedType(id)),
                layout.origins(id, spec.type().getFieldCount()));
    }

    static long recordTimestamp(SlicedBatch batch) {
        long committed = batch.commitTimestamp();
        return committed > 0 ? committed : TimestampAssigner.NO_TIMESTAMP;
    }

    @Override
    public TypeInformation<Object> getProducedType(RowType rowSchema) {
        return stock.getProducedType(rowSchema);
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(decoder, stockRows);
    }
}
