package millrace.cli.bench;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import millrace.cli.nexmark.EventGenerator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The benchmark's own clients, which fill topics and read results. They run in the JVM that
 * conducts the benchmark, so no engine is charged for them. One topic is read at a time.
 */
final class Topics implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int MEGABYTE = 1 << 20;

    /** Says whether a reader has what it waits for. */
    interface Condition {
        boolean holds() throws Exception;
    }

    private final String address;
    private final Admin admin;
    private final KafkaConsumer<byte[], byte[]> consumer;

    Topics(String address) {
        this.address = address;
        admin = Admin.create(Map.of("bootstrap.servers", address));
        Map<String, Object> settings =
                Map.of(
                        "bootstrap.servers",
                        address,
                        "isolation.level",
                        "read_committed",
                        "allow.auto.create.topics",
                        false,
                        "fetch.max.wait.ms",
                        50,
                        "max.poll.records",
                        10_000,
                        "receive.buffer.bytes",
                        MEGABYTE);
        consumer =
                new KafkaConsumer<>(
                        settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    void create(String topic) throws Exception {
        NewTopic created = new NewTopic(topic, EventGenerator.READERS, (short) 1);
        admin.createTopics(List.of(created)).all().get();
    }

    void delete(String topic) throws Exception {
        consumer.unsubscribe();
        admin.deleteTopics(List.of(topic)).all().get();
    }

    /** It sends each message at once, unless a request is already under way. */
    Producer<byte[], byte[]> promptProducer() {
        return producer(0);
    }

    /** Writes the messages from number 0 on, each to the partition of its reader. */
    void fill(String topic, long count, LongFunction<byte[]> messages) throws Exception {
        AtomicReference<Exception> failure = new AtomicReference<>();
        Callback keepFailure = (position, e) -> failure.compareAndSet(null, e);
        try (Producer<byte[], byte[]> producer = producer(100)) {
            for (long number = 0; number < count && failure.get() == null; number++) {
                int partition = (int) EventGenerator.readerOf(number);
                byte[] value = messages.apply(number);
                producer.send(new ProducerRecord<>(topic, partition, null, value), keepFailure);
            }
        }
        if (failure.get() != null) {
            throw failure.get();
        }
    }

    /** Passes on the key and value of each committed message. No writer may be left. */
    void readAll(String topic, BiConsumer<byte[], byte[]> reader) throws Exception {
        // The consumer's own end offsets would stop short of a commit that is still being marked.
        Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
        partitions(topic).forEach(partition -> latest.put(partition, OffsetSpec.latest()));
        var ends = admin.listOffsets(latest).all().get();
        open(topic);
        readUntil(
                () ->
                        ends.keySet().stream()
                                .allMatch(p -> consumer.position(p) >= ends.get(p).offset()),
                reader);
    }

    void open(String topic) {
        consumer.assign(partitions(topic));
        partitions(topic).forEach(partition -> consumer.seek(partition, 0));
    }

    /** Reads on in the open topic. */
    void readUntil(Condition done, BiConsumer<byte[], byte[]> reader) throws Exception {
        long lastMessage = System.nanoTime();
        while (!done.holds()) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            records.forEach(record -> reader.accept(record.key(), record.value()));
            if (!records.isEmpty()) {
                lastMessage = System.nanoTime();
            } else if (System.nanoTime() - lastMessage > PATIENCE.toNanos()) {
                throw new TimeoutException(
                        "Results are missing, and none came for " + PATIENCE.toSeconds() + " s.");
            }
        }
    }

    @Override
    public void close() {
        consumer.close();
        admin.close();
    }

    private Producer<byte[], byte[]> producer(int lingerMillis) {
        // A new topic may refuse a first batch and take the second, which would then come first.
        Map<String, Object> settings =
                Map.of(
                        "bootstrap.servers", address,
                        "linger.ms", lingerMillis,
                        "batch.size", lingerMillis == 0 ? 16 << 10 : MEGABYTE / 4,
                        "max.in.flight.requests.per.connection", 1,
                        "send.buffer.bytes", MEGABYTE);
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    private static List<TopicPartition> partitions(String topic) {
        return IntStream.range(0, EventGenerator.READERS)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }
}
