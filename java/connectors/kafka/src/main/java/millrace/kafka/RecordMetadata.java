package millrace.kafka;

import java.io.IOException;
import java.util.stream.IntStream;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.table.data.GenericRowData;

/** The metadata columns that the query reads, with a row per record, from Flink's converters. */
final class RecordMetadata implements AutoCloseable {
    private final StockDeserializer stock;
    private final int[] fields;
    private final GenericRowData row;
    private final BatchBuilder builder;

    private RecordMetadata(StockDeserializer stock, int[] fields, BatchBuilder builder) {
        this.stock = stock;
        this.fields = fields;
        this.builder = builder;
        row = new GenericRowData(stock.metadataCount());
    }

    /** Null if the query reads none. */
    static RecordMetadata ifRead(StockDeserializer stock, SourceLayout layout, SourceSpec spec)
            throws IOException {
        JsonNode demand = layout.metadataDemand(spec.demand());
        int[] fields =
                IntStream.range(0, demand.size())
                        .filter(field -> demand.get(field).asBoolean(true))
                        .toArray();
        return fields.length == 0
                ? null
                : new RecordMetadata(
                        stock,
                        fields,
                        new BatchBuilder(
                                layout.metadataType(), demand.toString(), spec.batchSize()));
    }

    void add(Object record) {
        for (int field : fields) {
            row.setField(field, stock.metadata(field, record));
        }
        builder.add(row);
    }

    boolean isFull() {
        return builder.isFull();
    }

    BatchRef build() {
        return builder.build();
    }

    void clear() {
        builder.clear();
    }

    @Override
    public void close() {
        builder.close();
    }
}
