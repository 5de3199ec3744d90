package millrace.tests.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static millrace.tests.harness.Comparison.BAG;
import static millrace.tests.harness.Comparison.FINAL;
import static millrace.tests.kafka.Topic.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Await;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options of the kafka and upsert-kafka sources, against stock Flink on a real broker. */
class KafkaSourceTest {
    private static final String JSON = "'format' = 'json'";
    private static final String KEYED_JSON = "'key.format' = 'json', 'value.format' = 'json'";
    private static final String TO_THE_END = "'scan.bounded.mode' = 'latest-offset'";
    private static final String METADATA =
            """
            `topic` STRING METADATA, `partition` INT METADATA, headers MAP<STRING, BYTES> METADATA,
            `leader-epoch` INT METADATA, `offset` BIGINT METADATA,
            `timestamp` TIMESTAMP_LTZ(3) METADATA, `timestamp-type` STRING METADATA""";

    private static final long START = System.currentTimeMillis() - 1_000_000;

    private static Kafka kafka;

    @BeforeAll
    static void startBroker() throws Exception {
        kafka = Kafka.shared();
    }

    private static List<Message> messages(int count, IntFunction<Message> message) {
        return IntStream.range(0, count).mapToObj(i -> message.apply(i).at(START + i)).toList();
    }

    private static Topic numbers(String name, int partitions, int count) throws Exception {
        return kafka.topic(name, partitions).write(messages(count, i -> number(i, i % partitions)));
    }

    private static Message number(int n, int partition) {
        return Message.of("{\"n\":%d,\"s\":\"é%d\"}".formatted(n, n % 7)).inPartition(partition);
    }

    private static String json(String text, Object... arguments) {
        return text.formatted(arguments).replace('\'', '"');
    }

    private static String topics(String option, String value) {
        return """
               'connector' = 'kafka', '%s' = '%s', 'properties.bootstrap.servers' = '%s',
               'properties.fetch.max.wait.ms' = '50'"""
                .formatted(option, value, kafka.address());
    }

    private static void commit(String group, Topic topic, long first, long second)
            throws Exception {
        var offsets =
                Map.of(
                        new TopicPartition(topic.name(), 0), new OffsetAndMetadata(first),
                        new TopicPartition(topic.name(), 1), new OffsetAndMetadata(second));
        Await.result(kafka.admin().alterConsumerGroupOffsets(group, offsets).all());
    }

    @Test
    void startsAndEndsWhereStockDoes() throws Exception {
        String name = Kafka.freshName();
        Topic topic = numbers(name + "a", 2, 40);
        numbers(name + "b", 1, 5);
        commit(name, topic, 3, 7);
        String one = topic.options("kafka");
        String group = "'properties.group.id' = '%s'".formatted(name);
        String earliest = "'scan.startup.mode' = 'earliest-offset'";
        String offsets = "'partition:0,offset:%d;partition:1,offset:%d'";
        List<List<String>> tables =
                List.of(
                        List.of(one, group, "'scan.startup.mode' = 'group-offsets'", TO_THE_END),
                        List.of(one, group, earliest, "'scan.bounded.mode' = 'group-offsets'"),
                        List.of(
                                one,
                                "'scan.startup.mode' = 'specific-offsets'",
                                "'scan.startup.specific-offsets' = " + offsets.formatted(2, 5),
                                "'scan.bounded.mode' = 'specific-offsets'",
                                "'scan.bounded.specific-offsets' = " + offsets.formatted(11, 5)),
                        List.of(
                                one,
                                "'scan.startup.mode' = 'timestamp'",
                                "'scan.startup.timestamp-millis' = '%d'".formatted(START + 9),
                                "'scan.bounded.mode' = 'timestamp'",
                                "'scan.bounded.timestamp-millis' = '%d'".formatted(START + 30)),
                        List.of(topics("topic", name + "a;" + name + "b"), WHOLE),
                        List.of(topics("topic-pattern", name + "[b-z]"), WHOLE));
        SourceQueries queries = new SourceQueries();
        for (int i = 0; i < tables.size(); i++) {
            String with = String.join(", ", tables.get(i));
            queries.table("t" + i, "n INT, `topic` STRING METADATA", with, JSON)
                    .query(BAG, "SELECT * FROM t" + i);
        }
        assertThat(queries.assertSame()).map(List::size).containsExactly(30, 10, 9, 21, 45, 5);
    }

    @Test
    void putsKeysValuesAndMetadataTogether() throws Exception {
        checkKeys(new SourceQueries());
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(ints = {1, 7})
    void putsThemTogetherInSmallBatches(int size) throws Exception {
        checkKeys(
                new SourceQueries()
                        .set("millrace.batch-size", size)
                        .set("pipeline.object-reuse", true));
    }

    private static void checkKeys(SourceQueries queries) throws Exception {
        Topic topic =
                kafka.topic(1)
                        .write(messages(60, KafkaSourceTest::keyed))
                        .write(Message.of(array("id", 70), array("n", 70)).at(START))
                        .write(Message.of(array("id", 2), array("n", 2)).at(START));
        String keyed = String.join(", ", topic.options("kafka"), WHOLE, KEYED_JSON);
        String inner = "r ROW<x INT, y STRING>";
        List<List<String>> results =
                queries.withEvents()
                        // 70 keys times 70 values do not fit a batch, in three of the tables.
                        .leavingToFlink(records -> records == 3)
                        .table(
                                "shared",
                                "n INT, id INT, %s, %s".formatted(inner, METADATA),
                                keyed,
                                "'key.fields' = 'id'")
                        .table(
                                "prefixed",
                                "k_tag STRING, n INT, id INT, k_id INT, " + inner,
                                keyed,
                                "'key.fields' = 'k_id;k_tag', 'key.fields-prefix' = 'k_'",
                                "'value.fields-include' = 'EXCEPT_KEY'")
                        .table(
                                "projected",
                                "id INT, n INT, %s, %s".formatted(inner, METADATA),
                                keyed,
                                "'key.fields' = 'id', 'value.fields-include' = 'EXCEPT_KEY'")
                        .table("plain", "n INT, " + METADATA, topic.options("kafka"), WHOLE, JSON)
                        .table(
                                "raw_key",
                                "k BYTES, n INT",
                                topic.options("kafka"),
                                WHOLE,
                                "'key.format' = 'raw', 'key.fields' = 'k', 'value.format' = 'json'",
                                "'value.fields-include' = 'EXCEPT_KEY'")
                        .query("SELECT * FROM shared")
                        .query("SELECT * FROM prefixed")
                        .query("SELECT r.y, `offset`, headers['h'] FROM projected WHERE id <> 4")
                        .query("SELECT * FROM plain")
                        .query("SELECT * FROM raw_key")
                        .assertSame();
        assertThat(results.get(0)).hasSizeGreaterThan(70 * 70);
    }

    /** With no, one and several rows in the key and in the value. */
    private static Message keyed(int i) {
        String key = i % 7 == 3 ? array("id", i % 4) : json("{'id':%d,'tag':'t%<d'}", i);
        String value =
                i % 5 == 3
                        ? array("n", i % 3)
                        : json("{'n':%d,'id':%d,'r':{'x':1,'y':'y%<d'}}", i, -i);
        Message message = Message.of(i % 11 == 5 ? null : key, i % 13 == 6 ? null : value);
        return i % 2 == 0
                ? message
                : message.withHeader("h", new byte[] {1})
                        .withHeader("ü", null)
                        .withHeader("h", new byte[] {(byte) i});
    }

    private static String array(String field, int size) {
        return IntStream.range(0, size)
                .mapToObj(i -> json("{'%s':%d}", field, i))
                .collect(Collectors.joining(",", "[", "]"));
    }

    @Test
    void readsUpsertsAndChangelogs() throws Exception {
        Topic upserts = kafka.topic(1).write(messages(300, KafkaSourceTest::upsert));
        Topic changes = kafka.topic(1).write(messages(50, KafkaSourceTest::change));
        String upsert = String.join(", ", upserts.options("upsert-kafka"), TO_THE_END, KEYED_JSON);
        String columns =
                """
                k ROW<a INT, b STRING>, n INT, t TIMESTAMP(9), r ROW<x DECIMAL(30, 2)>,
                `offset` BIGINT METADATA VIRTUAL, PRIMARY KEY (k) NOT ENFORCED""";
        List<List<String>> results =
                new SourceQueries()
                        .table("everything", columns, upsert)
                        .table("apart", columns, upsert, "'value.fields-include' = 'EXCEPT_KEY'")
                        .table("summed", columns, upsert)
                        .table(
                                "debezium",
                                """
                                id INT, s STRING, `offset` BIGINT METADATA VIRTUAL,
                                origin STRING METADATA FROM 'value.source.table' VIRTUAL,
                                at_ TIMESTAMP_LTZ(3) METADATA FROM 'value.ingestion-timestamp'""",
                                changes.options("kafka"),
                                WHOLE,
                                "'value.format' = 'debezium-json'")
                        .query("SELECT * FROM everything")
                        .query("SELECT * FROM apart")
                        .query("SELECT SUM(n), COUNT(t) FROM summed")
                        .query("SELECT * FROM debezium")
                        .assertSame();
        assertThat(results.get(0)).anyMatch(change -> change.startsWith("-D"));
        assertThat(results.get(3)).anyMatch(change -> change.startsWith("-U"));
    }

    private static Message upsert(int i) {
        String key = json("'k':{'a':%d,'b':'b%d'}", i % 9, i % 2);
        String value = json("{%s,'n':%d,'t':'2025-01-01 00:00:00.%<09d','r':{'x':%<d.5}}", key, i);
        return Message.of("{" + key + "}", i % 5 == 0 || i > 290 ? null : value);
    }

    private static Message change(int i) {
        String row = json("{'id':%d,'s':'v%d'}", i / 4, i % 4);
        String before = json("{'id':%d,'s':'v%d'}", i / 4, i % 4 - 1);
        String envelope = "{'before':%s,'after':%s,'op':'%s','ts_ms':%d,'source':{'table':'x'}}";
        return Message.of(
                switch (i % 4) {
                    case 0 -> json(envelope, null, row, "c", i);
                    case 1 -> json(envelope, before, row, "u", i);
                    case 2 -> json(envelope, before, null, "d", i);
                    default -> null;
                });
    }

    @Test
    void feedsExchangesAndRowSinksAndCountsRows() throws Exception {
        checkRouting(new SourceQueries());
    }

    @Tag("long")
    @Test
    void feedsThemWithUnalignedCheckpoints() throws Exception {
        SourceQueries queries = new SourceQueries();
        Session.CHECKPOINTS_ON_REQUEST.forEach(queries::set);
        checkRouting(queries.set("execution.checkpointing.unaligned.enabled", true));
    }

    /** The counters do not depend on the order in which partitions are read. */
    private static void checkRouting(SourceQueries queries) throws Exception {
        Topic topic = numbers(Kafka.freshName(), 12, 6000).write(Message.of(array("n", 3)));
        Topic upserts = kafka.topic(4).write(messages(300, KafkaSourceTest::upsert));
        String whole = String.join(", ", topic.options("kafka"), WHOLE, JSON);
        String upsert = String.join(", ", upserts.options("upsert-kafka"), TO_THE_END, KEYED_JSON);
        Map<String, Long> counters =
                queries.set("parallelism.default", 2)
                        .table("t", "n INT, s STRING", whole)
                        .table("wide", "n INT, s STRING", whole, "'scan.parallelism' = '3'")
                        .table(
                                "upserts",
                                "k ROW<a INT, b STRING>, n INT, PRIMARY KEY (k) NOT ENFORCED",
                                upsert,
                                "'scan.parallelism' = '3'")
                        .query(BAG, "SELECT * FROM t")
                        .query(FINAL, "SELECT s, SUM(n), COUNT(*) FROM t GROUP BY s")
                        .query(BAG, "SELECT n + 1 FROM wide WHERE s <> 'é1'")
                        .query(FINAL, "SELECT * FROM upserts")
                        .assertSameCounters();
        assertThat(counters.values()).contains(6001L, 6003L);
    }

    @ParameterizedTest
    @EnumSource
    void discoversPartitionsAndTopics(Engine engine) throws Exception {
        String name = Kafka.freshName();
        Topic topic = numbers(name + "a", 1, 3);
        Session session =
                new SourceQueries()
                        .table(
                                "t",
                                "n INT",
                                topics("topic-pattern", name + ".*"),
                                JSON,
                                "'scan.startup.mode' = 'latest-offset'",
                                "'scan.topic-partition-discovery.interval' = '100 ms'")
                        .session(engine);
        Recording sink = new Recording();
        try (Job job = session.start("SELECT * FROM t", sink)) {
            SourceQueries.assertNativeSources(job, engine);
            job.await(
                    "the source had started",
                    () -> topic.write(number(-1, 0)) != null && !sink.changes().isEmpty());
            topic.growTo(2);
            topic.write(number(10, 1));
            kafka.topic(name + "b", 1).write(number(11, 0));
            job.await(
                    "the new partitions were read",
                    () -> Text.changes(sink).containsAll(List.of("+I (10)", "+I (11)")));
        }
        assertThat(Text.changes(sink)).containsOnly("+I (-1)", "+I (10)", "+I (11)");
    }

    @Tag("long")
    @Test
    void passesPropertiesToTheConsumer() throws Exception {
        Topic topic = numbers(Kafka.freshName(), 1, 2);
        try (Producer<byte[], byte[]> producer =
                kafka.newProducer(Map.of("transactional.id", topic.name()))) {
            producer.initTransactions();
            producer.beginTransaction();
            Await.result(producer.send(new ProducerRecord<>(topic.name(), "{}".getBytes(UTF_8))));
            producer.abortTransaction();
        }
        topic.write(number(2, 0)).read();
        String whole = String.join(", ", topic.options("kafka"), WHOLE, JSON);
        String committed = "'properties.isolation.level' = 'read_committed'";
        assertThat(
                        new SourceQueries()
                                .table("a", "n INT", whole, committed)
                                .table("b", "n INT", whole, "'properties.max.poll.records' = '1'")
                                .query("SELECT * FROM a")
                                .query("SELECT * FROM b")
                                .assertSame())
                .map(List::size)
                .containsExactly(3, 4);
    }

    @Test
    void explainsRowEdges() throws Exception {
        Topic topic = kafka.topic(1);
        String table = String.join(", ", topic.options("kafka"), WHOLE);
        Session session =
                new SourceQueries()
                        .table("known", "n INT, s STRING", table, JSON)
                        .table("other", "n INT", table, "'format' = 'foreign'")
                        .table(
                                "other_key",
                                "n INT",
                                table,
                                "'key.format' = 'foreign', 'key.fields' = 'n'",
                                "'value.format' = 'json'")
                        .table(
                                "shifted",
                                """
                                n INT, a TIMESTAMP_LTZ(3) METADATA FROM 'value.ingestion-timestamp',
                                b STRING METADATA FROM 'value.source.table'""",
                                table,
                                "'key.format' = 'json', 'key.fields' = 'n'",
                                "'value.format' = 'debezium-json'")
                        .session(Engine.MILLRACE);
        assertThat(session.explain("SELECT s, n, COUNT(*) FROM known GROUP BY n, s").rowEdges())
                .noneMatch(edge -> edge.contains("source"));
        assertThat(session.explain("SELECT n + 1 FROM other").rowEdges())
                .contains("source other -> Calc (the format foreign has no native codec)");
        assertThat(session.explain("SELECT n + 1 FROM other_key").rowEdges())
                .contains("source other_key -> Calc (the format foreign has no native codec)");
        assertThat(session.explain("SELECT n + 1, a, b FROM shifted").rowEdges())
                .anyMatch(
                        edge -> edge.endsWith("(Flink gives the column b values of another type)"));
    }
}
