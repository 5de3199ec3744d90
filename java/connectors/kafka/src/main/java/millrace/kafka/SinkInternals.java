package millrace.kafka;

import static millrace.kafka.KafkaConnector.PACKAGE;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.runtime.PrivateField;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreWriteTopology;
import org.apache.flink.table.data.RowData;

/**
 * The members of Flink's Kafka sink that we use. Its classes may lie in the job's jar, and Kafka's
 * may be relocated, so none is linked. The constructor resolves them all, which lets the planner
 * decline a connector that differs.
 */
final class SinkInternals {
    private static final String WRITER = "org.apache.flink.connector.kafka.sink.KafkaWriter";
    private static final String FIXED_PARTITIONER =
            "org.apache.flink.streaming.connectors.kafka.partitioner.FlinkFixedPartitioner";

    /** One with any other field may do more to a record than RecordSerializer does. */
    private static final Set<String> SERIALIZER_FIELDS =
            Set.of(
                    "topics",
                    "topicPattern",
                    "topicPatternMatches",
                    "partitioner",
                    "keySerialization",
                    "valueSerialization",
                    "keyFieldGetters",
                    "valueFieldGetters",
                    "hasMetadata",
                    "metadataPositions",
                    "upsertMode");

    /** Flink's DynamicKafkaRecordSerializationSchema. */
    final Object serializer;

    private final Class<?> serializerInterface;
    private final PrivateField writersSerializer;

    // Of the writer that buffers upserts; null if there is none.
    private final PrivateField innerWriter;
    private final PrivateField rowCopier;

    private final MethodHandle serialize;
    private final MethodHandle topic;
    private final MethodHandle partitionsOf;
    private final MethodHandle partition;
    private final MethodHandle timestamp;
    private final MethodHandle headers;
    private final MethodHandle newRecord;
    private final MethodHandle keyOf;
    private final MethodHandle valueOf;

    /** Throws IllegalStateException too, for a field that is missing. */
    SinkInternals(Sink<?> sink) throws ReflectiveOperationException {
        if (sink instanceof SupportsPreWriteTopology
                || sink instanceof SupportsPreCommitTopology
                || sink instanceof SupportsWriterState.WithCompatibleState) {
            throw new IllegalStateException("its sink has other operators or state");
        }
        ClassLoader loader = sink.getClass().getClassLoader();
        Object kafkaSink = sink;
        if (sink.getClass().getName().equals(PACKAGE + "ReducingUpsertSink")) {
            kafkaSink = PrivateField.read(sink, "wrappedSink", Object.class);
            Class<?> bufferingWriter = loader.loadClass(PACKAGE + "ReducingUpsertWriter");
            innerWriter = new PrivateField(bufferingWriter, "wrappedWriter");
            rowCopier = new PrivateField(bufferingWriter, "valueCopyFunction");
        } else {
            innerWriter = null;
            rowCopier = null;
        }
        serializer = PrivateField.read(kafkaSink, "recordSerializer", Object.class);
        Class<?> type = serializer.getClass();
        if (!instanceFieldsOf(type).equals(SERIALIZER_FIELDS)) {
            throw new IllegalStateException("its " + type.getSimpleName() + " has other fields");
        }
        Class<?> writer = loader.loadClass(WRITER);
        serializerInterface = writer.getDeclaredField("recordSerializer").getType();
        writersSerializer = new PrivateField(writer, "recordSerializer");
        Class<?> context = writer.getDeclaredField("kafkaSinkContext").getType();
        Class<?> record =
                type.getMethod("serialize", RowData.class, context, Long.class).getReturnType();

        serialize = erase(own("serialize", RowData.class, context, Long.class));
        topic = erase(own("getTargetTopic", RowData.class));
        partitionsOf = erase(handle(context.getMethod("getPartitionsForTopic", String.class)));
        partition =
                erase(
                        own(
                                "extractPartition",
                                RowData.class,
                                String.class,
                                byte[].class,
                                byte[].class,
                                int[].class));
        Class<?> metadata = loader.loadClass(PACKAGE + "KafkaDynamicSink$WritableMetadata");
        timestamp = metadataReader(metadata, "TIMESTAMP");
        headers = metadataReader(metadata, "HEADERS");
        newRecord =
                erase(
                        MethodHandles.publicLookup()
                                .unreflectConstructor(
                                        record.getConstructor(
                                                String.class,
                                                Integer.class,
                                                Long.class,
                                                Object.class,
                                                Object.class,
                                                Iterable.class)));
        keyOf = erase(handle(record.getMethod("key")));
        valueOf = erase(handle(record.getMethod("value")));
    }

    /** Null if the records have no key. */
    @SuppressWarnings("unchecked")
    SerializationSchema<RowData> keySchema() {
        return PrivateField.read(serializer, "keySerialization", SerializationSchema.class);
    }

    @SuppressWarnings("unchecked")
    SerializationSchema<RowData> valueSchema() {
        return PrivateField.read(serializer, "valueSerialization", SerializationSchema.class);
    }

    boolean upserts() {
        return PrivateField.read(serializer, "upsertMode", Boolean.class);
    }

    boolean buffers() {
        return innerWriter != null;
    }

    boolean hasMetadata() {
        return PrivateField.read(serializer, "hasMetadata", Boolean.class);
    }

    boolean hasOneTopic() {
        Set<?> topics = PrivateField.read(serializer, "topics", Set.class);
        return topics != null && topics.size() == 1;
    }

    boolean hasPartitioner() {
        return partitioner() != null;
    }

    boolean hasUserPartitioner() {
        return hasPartitioner() && !partitioner().getClass().getName().equals(FIXED_PARTITIONER);
    }

    /** Makes a writer of this sink call {@code handler}, and buffer rows without copying them. */
    void install(SinkWriter<?> writer, InvocationHandler handler) {
        Object kafkaWriter = writer;
        if (buffers()) {
            kafkaWriter = innerWriter.get(writer);
            rowCopier.set(writer, Function.identity());
        }
        writersSerializer.set(
                kafkaWriter,
                Proxy.newProxyInstance(
                        serializerInterface.getClassLoader(),
                        new Class<?>[] {serializerInterface},
                        handler));
    }

    Object serialize(Object row, Object context, Object time) throws Throwable {
        return serialize.invokeExact(row, context, time);
    }

    /** Fails if the table does not have the row's topic. */
    String topic(Object row) throws Throwable {
        return (String) (Object) topic.invokeExact(row);
    }

    int[] partitionsOf(Object context, Object topicName) throws Throwable {
        return (int[]) (Object) partitionsOf.invokeExact(context, topicName);
    }

    Object partition(Object row, Object topicName, Object key, Object value, Object partitions)
            throws Throwable {
        return partition.invokeExact(row, topicName, key, value, partitions);
    }

    Object timestamp(Object row) throws Throwable {
        return timestamp.invokeExact(row);
    }

    Object headers(Object row) throws Throwable {
        return headers.invokeExact(row);
    }

    /** A ProducerRecord. */
    Object newRecord(
            Object topicName, Object number, Object time, Object key, Object value, Object list)
            throws Throwable {
        return newRecord.invokeExact(topicName, number, time, key, value, list);
    }

    byte[] keyOf(Object record) throws Throwable {
        return (byte[]) (Object) keyOf.invokeExact(record);
    }

    byte[] valueOf(Object record) throws Throwable {
        return (byte[]) (Object) valueOf.invokeExact(record);
    }

    private Object partitioner() {
        return PrivateField.read(serializer, "partitioner", Object.class);
    }

    private MethodHandle metadataReader(Class<?> metadata, String name)
            throws ReflectiveOperationException {
        Field constant = metadata.getField(name);
        constant.setAccessible(true);
        MethodHandle read = own("readMetadata", RowData.class, metadata);
        return erase(MethodHandles.insertArguments(read, 1, constant.get(null)));
    }

    /** A method of the serializer, bound to it. */
    private MethodHandle own(String name, Class<?>... parameters)
            throws ReflectiveOperationException {
        return handle(serializer.getClass().getDeclaredMethod(name, parameters)).bindTo(serializer);
    }

    private static MethodHandle handle(Method method) throws IllegalAccessException {
        method.setAccessible(true);
        return MethodHandles.lookup().unreflect(method);
    }

    private static MethodHandle erase(MethodHandle handle) {
        return handle.asType(handle.type().erase());
    }

    private static Set<String> instanceFieldsOf(Class<?> type) {
        return Arrays.stream(type.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .map(Field::getName)
                .collect(Collectors.toSet());
    }
}
