package millrace.kafka;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import millrace.formats.MessageEncoder;
import millrace.runtime.edge.RowFailures;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;

/**
 * Stands in for the record serializer inside Flink's writer, which has opened that and now calls
 * nothing but {@code serialize(row, context, timestamp)}. An {@link EncodedRow} gets its topic,
 * partition, timestamp and headers from Flink's own methods, in Flink's order. Any other row goes
 * to Flink's serializer. Flink counterpart: DynamicKafkaRecordSerializationSchema.
 */
final class RecordSerializer implements InvocationHandler {
    private final SinkInternals stock;
    private final MessageEncoder keys;
    private final MessageEncoder values;
    private final SerializationSchema<RowData> keySchema;
    private final SerializationSchema<RowData> valueSchema;
    private final boolean hasOneTopic;
    private final boolean hasPartitioner;
    private final boolean hasMetadata;
    private final boolean dropsFailingRows;

    // Of the last encoded row.
    private String topic;
    private int[] partitions;

    private long rowsEncodedByFlink;

    /**
     * @param keys null if the records have no key
     */
    RecordSerializer(
            SinkInternals stock,
            MessageEncoder keys,
            MessageEncoder values,
            boolean dropsFailingRows) {
        this.dropsFailingRows = dropsFailingRows;
        this.stock = stock;
        this.keys = keys;
        this.values = values;
        keySchema = stock.keySchema();
        valueSchema = stock.valueSchema();
        hasOneTopic = stock.hasOneTopic();
        hasPartitioner = stock.hasPartitioner();
        hasMetadata = stock.hasMetadata();
    }

    long rowsEncodedByFlink() {
        return rowsEncodedByFlink;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (!method.getName().equals("serialize")) {
            return method.invoke(stock.serializer, arguments);
        }
        try {
            return arguments[0] instanceof EncodedRow
                    ? toRecord((EncodedRow) arguments[0], arguments[1])
                    : serialize((RowData) arguments[0], arguments[1], (Long) arguments[2]);
        } catch (RuntimeException e) {
            if (dropsFailingRows
                    && RowFailures.mayDrop((RowData) arguments[0], e)
                    && !isOfClient(e)) {
                return null; // Flink's writer then sends nothing.
            }
            throw e;
        }
    }

    private static boolean isOfClient(Throwable failure) {
        return failure.getClass().getName().contains("org.apache.kafka.");
    }

    private Object toRecord(EncodedRow encoded, Object context) throws Throwable {
        RowData row = encoded.row;
        if (topic == null || !hasOneTopic) {
            chooseTopic(row, context);
        }
        return stock.newRecord(
                topic,
                hasPartitioner
                        ? stock.partition(row, topic, encoded.key, encoded.value, partitions)
                        : null,
                hasMetadata ? stock.timestamp(row) : null,
                encoded.key,
                encoded.value,
                hasMetadata ? stock.headers(row) : null);
    }

    /** Flink looks up the partitions even if no partitioner needs them, and may fail at that. */
    private void chooseTopic(RowData row, Object context) throws Throwable {
        String next = stock.topic(row);
        if (!next.equals(topic)) {
            partitions = stock.partitionsOf(context, next);
            topic = next;
        }
    }

    private Object serialize(RowData row, Object context, Long timestamp) throws Throwable {
        Object record = stock.serialize(row, context, timestamp);
        rowsEncodedByFlink++;
        if (keys != null) {
            keys.learn(keySchema, stock.keyOf(record));
        }
        values.learn(valueSchema, stock.valueOf(record));
        return record;
    }
}
