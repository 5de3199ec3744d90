package millrace.kafka;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.operator.SourceOutlet;
import millrace.runtime.operator.SourceSpec;
import millrace.runtime.operator.SplitRuns;
import millrace.runtime.operator.SplitWatermarks;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.apache.flink.util.IOUtils;

/**
 * Gathers ConsumerRecords, and emits their rows in order. C++ decodes the keys and the values, and
 * puts them together. A record of which it is unsure goes whole to Flink's schema, in its place.
 */
final class RecordDecoder implements AutoCloseable {
    private final StockDeserializer stock;
    private final SourceLayout layout;
    private final SourceSpec spec;
    private final SourceOutlet outlet;

    private final Object[] records;
    private final long[] timestamps;

    /** For each record and for their end, how many values precede it. A tombstone has none. */
    private final int[] valuePositions;

    private final SplitRuns recordRuns = new SplitRuns();
    private final SplitRuns rowRuns = new SplitRuns();
    private final FlinkRows flinkRows = new FlinkRows();

    /** Null without a key format. */
    private MessageWindow keys;

    private MessageWindow values;

    /** Null if the query reads none. */
    private RecordMetadata metadata;

    private RecordAssembler assembler;
    private int size;
    private long recordsDecodedByFlink;

    RecordDecoder(
            StockDeserializer stock,
            SourceLayout layout,
            SourceSpec spec,
            SourceReaderContext context) {
        this.stock = stock;
        this.layout = layout;
        this.spec = spec;
        outlet = new SourceOutlet(spec, context);
        context.metricGroup()
                .addGroup("millrace")
                .gauge("recordsDecodedByFlink", () -> recordsDecodedByFlink);
        records = new Object[spec.batchSize()];
        timestamps = new long[spec.batchSize()];
        valuePositions = new int[spec.batchSize() + 1];
    }

    void open() throws Exception {
        int capacity = spec.batchSize();
        values = new MessageWindow(layout.value, layout.valueDemand(spec.demand()), capacity);
        if (layout.key != null) {
            keys = new MessageWindow(layout.key, layout.keyDemand(spec.demand()), capacity);
        }
        metadata = RecordMetadata.ifRead(stock, layout, spec);
        assembler = new RecordAssembler(layout, capacity, keys, values);
        outlet.open();
    }

    /** Requires: it is not full. */
    void add(Object record, long timestamp, SplitWatermarks split) {
        byte[] value = stock.value(record);
        if (value != null || !stock.upserts) {
            values.messages.add(value);
        }
        if (keys != null) {
            keys.messages.add(stock.key(record));
        }
        if (metadata != null) {
            metadata.add(record);
        }
        records[size] = record;
        timestamps[size++] = timestamp;
        valuePositions[size] = values.messages.size();
        recordRuns.extend(split, size);
    }

    boolean isFull() {
        return size == records.length
                || values.messages.isFull()
                || (keys != null && keys.messages.isFull())
                || (metadata != null && metadata.isFull());
    }

    void flush() throws Exception {
        if (size == 0) {
            return;
        }
        try {
            assembler.load(size, timestamps, valuePositions, metadata);
            int run = 0;
            for (int next = 0; next < size; ) {
                while (recordRuns.end(run) <= next) {
                    run++;
                }
                next = emitFrom(next, run);
            }
            outlet.flush();
        } finally {
            clear();
        }
    }

    /** Emits one or more records, of which the first is in this run. Returns where it stopped. */
    private int emitFrom(int first, int firstRun) throws Exception {
        values.moveTo(valuePositions[first]);
        if (keys != null) {
            keys.moveTo(first);
        }
        BatchRef batch = assembler.assemble(first);
        int end = assembler.end();
        if (end == first) {
            decodeInFlink(first, recordRuns.split(firstRun));
            return first + 1;
        }
        rowRuns.clear();
        for (int run = firstRun; run < recordRuns.count() && recordRuns.start(run) < end; run++) {
            int last = Math.min(recordRuns.end(run), end) - 1;
            rowRuns.extend(recordRuns.split(run), assembler.rowsThrough(last));
        }
        outlet.emit(batch, rowRuns);
        return end;
    }

    /** Rows are emitted outside Flink's schema, which may take any failure for a parse error. */
    private void decodeInFlink(int position, SplitWatermarks split) throws Exception {
        Object record = records[position];
        recordsDecodedByFlink++;
        IOException failure = null;
        flinkRows.rows.clear();
        try {
            stock.deserialize(record, flinkRows);
        } catch (IOException e) {
            failure = e;
        }
        for (RowData row : flinkRows.rows) {
            outlet.add(row, timestamps[position], split);
        }
        if (failure != null) {
            outlet.flush();
            throw failure;
        }
        if (keys != null) {
            keys.learn(position, stock.keySchema, stock.key(record));
        }
        values.learn(valuePositions[position], stock.valueSchema, stock.value(record));
    }

    private void clear() {
        Arrays.fill(records, 0, size, null);
        size = 0;
        recordRuns.clear();
        flinkRows.rows.clear();
        values.clear();
        if (keys != null) {
            keys.clear();
        }
        if (metadata != null) {
            metadata.clear();
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(assembler, keys, values, metadata, outlet);
    }

    private static final class FlinkRows implements Collector<RowData> {
        final List<RowData> rows = new ArrayList<>();

        /** A format can give null, on which Flink's next operator fails likewise. */
        @Override
        public void collect(RowData row) {
            rows.add(Objects.requireNonNull(row));
        }

        @Override
        public void close() {}
    }
}
