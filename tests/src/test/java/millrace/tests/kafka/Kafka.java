package millrace.tests.kafka;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import millrace.broker.Broker;
import millrace.tests.harness.Await;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A test's clients of a real broker. Tests share one broker, which starts on first use and ends
 * with the JVM, unless they stop it. The property {@code tests.kafka} names one that already runs.
 */
public final class Kafka implements AutoCloseable {
    /** The folders of jars that the launcher has fetched. */
    public static final Path JARS = Path.of(System.getProperty("kafka.home"));

    private static final int LARGEST_MESSAGE = 24 << 20;
    private static Kafka shared;

    private final String address;
    private final Admin admin;
    private final Producer<byte[], byte[]> producer;

    public Kafka(String address) {
        this.address = address;
        this.admin = Admin.create(settings(Map.of()));
        this.producer = newProducer(Map.of());
    }

    public static synchronized Kafka shared() throws Exception {
        if (shared == null) {
            String running = System.getProperty("tests.kafka");
            shared = new Kafka(running != null ? running : closedAtExit(newBroker()).address());
        }
        return shared;
    }

    public static Broker newBroker() throws Exception {
        return new Broker(JARS.resolve("broker"), Path.of("target"), Broker.Size.SMALL);
    }

    /** For a topic, a consumer group or a prefix of transactional ids. */
    public static String freshName() {
        return "t" + UUID.randomUUID().toString().replace("-", "");
    }

    public String address() {
        return address;
    }

    public Admin admin() {
        return admin;
    }

    public Topic topic(int partitions) throws Exception {
        return topic(freshName(), partitions);
    }

    /** Creates a topic, and waits until its partitions have leaders. */
    public Topic topic(String name, int partitions) throws Exception {
        NewTopic description =
                new NewTopic(name, partitions, (short) 1)
                        .configs(Map.of("max.message.bytes", String.valueOf(LARGEST_MESSAGE)));
        Await.result(admin.createTopics(List.of(description)).all());
        return new Topic(this, name, partitions);
    }

    /** The caller closes it. */
    public Producer<byte[], byte[]> newProducer(Map<String, Object> options) {
        Map<String, Object> settings = settings(options);
        settings.putIfAbsent("max.request.size", LARGEST_MESSAGE);
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** The caller closes it. */
    public Consumer<byte[], byte[]> newConsumer(Map<String, Object> options) {
        Map<String, Object> settings = settings(options);
        // Closing waits for the last fetch.
        settings.putIfAbsent("fetch.max.wait.ms", 20);
        return new KafkaConsumer<>(
                settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    Producer<byte[], byte[]> producer() {
        return producer;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
    }

    private Map<String, Object> settings(Map<String, Object> options) {
        Map<String, Object> settings = new HashMap<>(options);
        settings.put("bootstrap.servers", address);
        settings.putIfAbsent("retry.backoff.ms", 10);
        settings.putIfAbsent("enable.metrics.push", false);
        return settings;
    }

    private static Broker closedAtExit(Broker broker) {
        Runnable close =
                () -> {
                    try {
                        broker.close();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                };
        Runtime.getRuntime().addShutdownHook(new Thread(close));
        return broker;
    }
}
