package millrace.tests.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import millrace.tests.harness.Await;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** A topic that one test made, and writes and reads as bytes. */
public final class Topic {
    /** Options that make a {@code kafka} table read all that its topic holds now, and end. */
    public static final String WHOLE =
            "'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset'";

    private final Kafka kafka;
    private final String name;
    private int partitionCount;

    Topic(Kafka kafka, String name, int partitionCount) throws Exception {
        this.kafka = kafka;
        this.name = name;
        this.partitionCount = partitionCount;
        awaitLeaders();
    }

    public String name() {
        return name;
    }

    /** The start of a WITH clause. A source's end waits for its last fetch, so that is short. */
    public String options(String connector) {
        return """
               'connector' = '%s', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
               'properties.fetch.max.wait.ms' = '50'"""
                .formatted(connector, name, kafka.address());
    }

    public void growTo(int partitions) throws Exception {
        Map<String, NewPartitions> growth = Map.of(name, NewPartitions.increaseTo(partitions));
        Await.result(kafka.admin().createPartitions(growth).all());
        partitionCount = partitions;
        awaitLeaders();
    }

    public Topic write(Message... messages) throws Exception {
        return write(List.of(messages));
    }

    /** Returns when the broker has them all. */
    public Topic write(List<Message> messages) throws Exception {
        List<Future<?>> receipts = new ArrayList<>();
        for (Message m : messages) {
            var record =
                    new ProducerRecord<>(
                            name, m.partition(), m.timestamp(), m.key(), m.value(), m.headers());
            receipts.add(kafka.producer().send(record));
        }
        for (Future<?> receipt : receipts) {
            Await.result(receipt);
        }
        return this;
    }

    /** As {@link #readCommitted}, once no transaction is open: a commit lands after its answer. */
    public List<Message> read() throws Exception {
        Await.until("the transactions on " + name + " to end", () -> !hasOpenTransaction());
        return readCommitted();
    }

    /** What {@link #read} gives, without the timestamps, which the producer's clock may set. */
    public List<String> texts() throws Exception {
        return read().stream().map(message -> message.at(null).toString()).toList();
    }

    /** What a {@code read_committed} consumer gets now, by partition and then by offset. */
    public List<Message> readCommitted() throws Exception {
        return read(IsolationLevel.READ_COMMITTED);
    }

    /** With the messages of open and aborted transactions. */
    public List<Message> readUncommitted() throws Exception {
        return read(IsolationLevel.READ_UNCOMMITTED);
    }

    public boolean hasOpenTransaction() throws Exception {
        return !ends(IsolationLevel.READ_COMMITTED).equals(ends(IsolationLevel.READ_UNCOMMITTED));
    }

    private List<Message> read(IsolationLevel level) throws Exception {
        Map<TopicPartition, Long> ends = ends(level);
        List<Message> messages = new ArrayList<>();
        try (Consumer<byte[], byte[]> consumer =
                kafka.newConsumer(
                        Map.of(
                                "isolation.level",
                                level.name().toLowerCase(Locale.ROOT),
                                "max.poll.records",
                                1 << 20))) {
            consumer.assign(ends.keySet());
            consumer.seekToBeginning(ends.keySet());
            Await.until(
                    "the end of " + name,
                    () -> {
                        consumer.poll(Duration.ofMillis(20)).forEach(r -> messages.add(message(r)));
                        return ends.keySet().stream()
                                .allMatch(part -> consumer.position(part) >= ends.get(part));
                    });
        }
        messages.sort(Comparator.comparing(Message::partition));
        return messages;
    }

    private Map<TopicPartition, Long> ends(IsolationLevel level) throws Exception {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        IntStream.range(0, partitionCount)
                .forEach(i -> request.put(new TopicPartition(name, i), OffsetSpec.latest()));
        Map<TopicPartition, Long> ends = new HashMap<>();
        Await.result(kafka.admin().listOffsets(request, new ListOffsetsOptions(level)).all())
                .forEach((partition, end) -> ends.put(partition, end.offset()));
        return ends;
    }

    private void awaitLeaders() throws Exception {
        Await.until(
                "the leaders of " + name,
                () -> {
                    try {
                        return ends(IsolationLevel.READ_UNCOMMITTED).size() == partitionCount;
                    } catch (ExecutionException e) {
                        if (e.getCause() instanceof RetriableException) {
                            return false;
                        }
                        throw e;
                    }
                });
    }

    private static Message message(ConsumerRecord<byte[], byte[]> record) {
        return new Message(
                record.key(),
                record.value(),
                List.of(record.headers().toArray()),
                record.partition(),
                record.timestamp());
    }
}
