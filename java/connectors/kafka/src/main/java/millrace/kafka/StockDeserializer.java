package millrace.kafka;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import millrace.runtime.PrivateField;
import millrace.runtime.lines.ByName;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.apache.flink.util.ExceptionUtils;

/**
 * The DynamicKafkaDeserializationSchema in a KafkaSource, and the ConsumerRecords that it takes.
 * The constructor finds every member that the native source uses, so planning meets any mismatch.
 */
final class StockDeserializer {
    private static final String SCHEMA =
            KafkaConnector.PACKAGE + "DynamicKafkaDeserializationSchema";
    private static final String INTERFACE =
            "org.apache.flink.connector.kafka.source.reader.deserializer"
                    + ".KafkaRecordDeserializationSchema";

    /** Null if the table has no key format. */
    final DeserializationSchema<RowData> keySchema;

    final DeserializationSchema<RowData> valueSchema;

    /** The column of each field of the key's rows. */
    final int[] keyProjection;

    final int[] valueProjection;

    /** Whether a record without a value deletes its key. */
    final boolean upserts;

    private final PrivateField schemaField;
    private final Object schema;
    private final Class<?> schemaInterface;
    private final Object[] metadataConverters;
    private final MethodHandle deserialize;
    private final MethodHandle readKey;
    private final MethodHandle readValue;
    private final MethodHandle readMetadata;

    @SuppressWarnings("unchecked")
    StockDeserializer(Source<?, ?, ?> source) throws ReflectiveOperationException {
        schemaField = new PrivateField(source.getClass(), "deserializationSchema");
        schema = schemaField.get(source);
        // Connector 3 wraps it in an adapter to the later interface.
        Object dynamic =
                ByName.isA(schema, "KafkaDeserializationSchemaWrapper")
                        ? PrivateField.read(schema, "kafkaDeserializationSchema", Object.class)
                        : schema;
        if (!dynamic.getClass().getName().equals(SCHEMA)) {
            throw new IllegalStateException("it decodes with " + dynamic.getClass().getName());
        }
        keySchema = PrivateField.read(dynamic, "keyDeserialization", DeserializationSchema.class);
        valueSchema =
                PrivateField.read(dynamic, "valueDeserialization", DeserializationSchema.class);
        upserts = PrivateField.read(dynamic, "upsertMode", Boolean.class);
        Object collector = PrivateField.read(dynamic, "outputCollector", Object.class);
        keyProjection = PrivateField.read(collector, "keyProjection", int[].class);
        valueProjection = PrivateField.read(collector, "valueProjection", int[].class);
        metadataConverters = PrivateField.read(collector, "metadataConverters", Object[].class);

        schemaInterface = Class.forName(INTERFACE, false, schema.getClass().getClassLoader());
        Method method =
                Arrays.stream(schemaInterface.getMethods())
                        .filter(m -> m.getName().equals("deserialize"))
                        .filter(m -> m.getParameterCount() == 2)
                        .findFirst()
                        .orElseThrow(() -> new NoSuchMethodException(INTERFACE + ".deserialize"));
        Class<?> record = method.getParameterTypes()[0];
        Class<?> converter = metadataConverters.getClass().getComponentType();
        deserialize = untyped(method);
        readKey = untyped(record.getMethod("key"));
        readValue = untyped(record.getMethod("value"));
        readMetadata = untyped(converter.getMethod("read", record));
    }

    private static MethodHandle untyped(Method method) throws IllegalAccessException {
        method.setAccessible(true);
        return MethodHandles.lookup()
                .unreflect(method)
                .asType(MethodType.genericMethodType(1 + method.getParameterCount()));
    }

    /** Has the source open this schema, and make a reader that emits records undecoded. */
    <S extends SourceSplit> SourceReader<Object, S> createRecordReader(
            Source<Object, S, ?> source, SourceReaderContext context) throws Exception {
        schemaField.set(
                source,
                Proxy.newProxyInstance(
                        schemaInterface.getClassLoader(),
                        new Class<?>[] {schemaInterface},
                        (proxy, method, arguments) -> standIn(method, arguments)));
        try {
            return source.createReader(context);
        } finally {
            schemaField.set(source, schema);
        }
    }

    @SuppressWarnings("unchecked")
    private Object standIn(Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("deserialize")) {
            ((Collector<Object>) arguments[1]).collect(arguments[0]);
            return null;
        }
        try {
            return method.invoke(schema, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /** Fails as Flink's KafkaRecordEmitter does. */
    void deserialize(Object record, Collector<RowData> rows) throws IOException {
        try {
            deserialize.invoke(schema, record, rows);
        } catch (Throwable e) {
            if (e instanceof Error) {
                throw (Error) e;
            }
            throw new IOException("Failed to deserialize consumer record due to", e);
        }
    }

    byte[] key(Object record) {
        return bytes(readKey, record);
    }

    byte[] value(Object record) {
        return bytes(readValue, record);
    }

    private static byte[] bytes(MethodHandle getter, Object record) {
        try {
            return (byte[]) (Object) getter.invokeExact(record);
        } catch (Throwable e) {
            ExceptionUtils.rethrow(e);
            return null;
        }
    }

    /** How many of the last columns are the connector's metadata. */
    int metadataCount() {
        return metadataConverters.length;
    }

    Object metadata(int index, Object record) {
        try {
            return (Object) readMetadata.invokeExact(metadataConverters[index], record);
        } catch (Throwable e) {
            ExceptionUtils.rethrow(e);
            return null;
        }
    }
}
