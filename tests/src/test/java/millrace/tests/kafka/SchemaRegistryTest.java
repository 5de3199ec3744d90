package millrace.tests.kafka;

import static millrace.tests.formats.AvroProducer.record;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import millrace.tests.formats.AvroProducer;
import millrace.tests.formats.LocalRegistry;
import millrace.tests.formats.SchemaRegistry;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.StateGauges;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs over avro-confluent and debezium-avro-confluent, with a broker and a registry. */
class SchemaRegistryTest {
    private static final String COLUMNS = "id BIGINT, name STRING, tags MAP<STRING, DOUBLE>";
    private static final String OLD_ITEM = record("shop.Item", "id: 'int'", "gone: 'boolean'");
    private static final String NEW_ITEM =
            record(
                    "shop.Item",
                    "tags: {'type':'map','values':'float'}",
                    "name: ['null','string']",
                    "id: 'long'");

    private final AvroProducer producer = new AvroProducer(1);

    @Test
    void worksWithTheLocalRegistry() throws Exception {
        try (SchemaRegistry registry = new LocalRegistry()) {
            copiesTopicsOfSeveralWriters(registry);
        }
    }

    @Test
    @Tag("long")
    void worksWithApicurio(@TempDir Path folder) throws Exception {
        try (SchemaRegistry registry = new ApicurioRegistry(folder.resolve("registry.log"))) {
            copiesTopicsOfSeveralWriters(registry);
            failsAtAnUnknownId(registry);
            readsTheSurplusOfAKeyBeforeTheNext(registry);
        }
    }

    private void copiesTopicsOfSeveralWriters(SchemaRegistry registry) throws Exception {
        List<byte[]> keys = producer.of(registry, record("shop.Key", "k: 'string'"), 400);
        Topic items =
                Kafka.shared().topic(1).write(keyed(keys, mixed(registry, OLD_ITEM, NEW_ITEM)));
        List<byte[]> envelopes = mixed(registry, envelope(OLD_ITEM), envelope(NEW_ITEM));
        Topic changes = Kafka.shared().topic(1).write(envelopes.stream().map(Message::of).toList());
        String plain = format(registry, "value", "avro-confluent");
        String keyed = plain + ", " + keyFormat(registry);
        String debezium = format(registry, "value", "debezium-avro-confluent");
        List<String> written =
                KafkaJobs.assertSame(
                        Comparison.CHANGELOG,
                        session -> {
                            List<Message> copies =
                                    copy(session, "items", "k STRING, " + COLUMNS, items, keyed);
                            copies.addAll(copy(session, "changes", COLUMNS, changes, debezium));
                            return copies;
                        });
        assertThat(written).hasSizeGreaterThan(800);
    }

    private void failsAtAnUnknownId(SchemaRegistry registry) throws Exception {
        List<byte[]> values = producer.of(registry, NEW_ITEM, 20);
        values.add(10, new byte[] {0, 0, 1, 0, 0, 2});
        Topic in = Kafka.shared().topic(1).write(values.stream().map(Message::of).toList());
        String format = format(registry, "value", "avro-confluent");
        KafkaJobs.assertSame(
                Comparison.CHANGELOG,
                session -> {
                    String insert =
                            setUpCopy(session, "bad", COLUMNS, in, Kafka.shared().topic(1), format);
                    try (Job job = KafkaJobs.start(session, insert)) {
                        String trace =
                                ExceptionUtils.stringifyException(job.awaitFailure().orElseThrow());
                        assertThat(trace).contains("Could not find schema with id 65536");
                        return trace.lines()
                                .filter(line -> line.startsWith("Caused by"))
                                .map(line -> line.split(":")[1].trim())
                                .dropWhile(type -> !type.equals("java.io.IOException"))
                                .toList();
                    }
                });
    }

    /** One key has a byte too many, so from there on Flink gives each record the key before. */
    private void readsTheSurplusOfAKeyBeforeTheNext(SchemaRegistry registry) throws Exception {
        List<byte[]> keys = producer.of(registry, record("shop.Number", "k: 'long'"), 400);
        keys.set(100, Arrays.copyOf(keys.get(100), keys.get(100).length + 1));
        Topic in = Kafka.shared().topic(1).write(keyed(keys, mixed(registry, OLD_ITEM, NEW_ITEM)));
        String format = format(registry, "value", "avro-confluent") + ", " + keyFormat(registry);
        KafkaJobs.assertSame(
                Comparison.CHANGELOG,
                session -> copy(session, "surplus", "k BIGINT, " + COLUMNS, in, format));
    }

    private static List<Message> copy(
            Session session, String name, String columns, Topic in, String format)
            throws Exception {
        Topic out = Kafka.shared().topic(1);
        session.set("pipeline.name", StateGauges.JOB_NAME);
        try (Job job =
                KafkaJobs.start(session, setUpCopy(session, name, columns, in, out, format))) {
            job.awaitEnd();
            if (session.engine().isNative()) {
                assertThat(StateGauges.read(job, "rowsEncodedByFlink")).containsExactly(1L);
            }
        }
        return new ArrayList<>(out.read().stream().map(message -> message.at(null)).toList());
    }

    private static String setUpCopy(
            Session session, String name, String columns, Topic in, Topic out, String format) {
        String table = "CREATE TABLE kafka_%s (%s) WITH (%s, %s)";
        session.setUp(
                table.formatted(name, columns, in.options("kafka") + ", " + Topic.WHOLE, format),
                table.formatted(name + "_out", columns, out.options("kafka"), format));
        return "INSERT INTO kafka_%1$s_out SELECT * FROM kafka_%1$s".formatted(name);
    }

    private static String format(SchemaRegistry registry, String part, String name) {
        return "'%1$s.format' = '%2$s', '%1$s.%2$s.url' = '%3$s', '%1$s.%2$s.subject' = '%4$s'"
                .formatted(part, name, registry.url(), Kafka.freshName());
    }

    private static String keyFormat(SchemaRegistry registry) {
        return format(registry, "key", "avro-confluent")
                + ", 'key.fields' = 'k', 'value.fields-include' = 'EXCEPT_KEY'";
    }

    private static String envelope(String item) {
        return record(
                "shop.Envelope",
                "before: " + item,
                "after: 'shop.Item'",
                "op: 'string'",
                "ts_ms: ['null','long']");
    }

    /** 400 messages of two writers in no order, and a tombstone among them. */
    private List<byte[]> mixed(SchemaRegistry registry, String one, String other) throws Exception {
        List<byte[]> messages = producer.of(registry, one, 199);
        messages.addAll(producer.of(registry, other, 200));
        messages.add(null);
        Collections.shuffle(messages, new Random(2));
        return messages;
    }

    private static List<Message> keyed(List<byte[]> keys, List<byte[]> values) {
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            messages.add(Message.of(values.get(i)).withKey(keys.get(i)));
        }
        return messages;
    }
}
