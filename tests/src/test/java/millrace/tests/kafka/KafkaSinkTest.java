package millrace.tests.kafka;

import static millrace.tests.kafka.SinkJob.Fixed.CONTENT;
import static millrace.tests.kafka.SinkJob.Fixed.ORDER;
import static millrace.tests.kafka.SinkJob.Fixed.ORDER_AND_TIME;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.tests.formats.LocalRegistry;
import millrace.tests.harness.RecordCounters;
import millrace.tests.kafka.SinkJob.Run;
import millrace.tests.kafka.SinkJob.Table;
import org.apache.flink.connector.kafka.sink.KafkaPartitioner;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under every option, a Kafka sink writes stock's records from stock's operators. */
class KafkaSinkTest {
    private static final String KAFKA = "'connector' = 'kafka', 'topic' = '$a', ";
    private static final String JSON = KAFKA + "'format' = 'json'";
    private static final String UPSERTS =
            "'connector' = 'upsert-kafka', 'key.format' = 'json', 'value.format' = 'json', ";
    private static final String BUFFER =
            "'sink.buffer-flush.max-rows' = '17', 'sink.buffer-flush.interval' = '1 d'";
    private static final String EXACTLY_ONCE =
            ", 'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '$'";

    private static final String PAIRS = "id INT, name STRING";
    private static final String SELECT_PAIRS = "SELECT id, name FROM events";
    private static final String KEYED =
            "id INT, name STRING, v BIGINT, PRIMARY KEY (id) NOT ENFORCED";
    private static final String SELECT_CHANGES = "SELECT * FROM changes";
    private static final String EITHER_TOPIC = "CASE WHEN MOD(id, 7) < 3 THEN '$a' ELSE '$b' END";
    private static final String HEADERS =
            """
            CASE WHEN MOD(id, 9) > 0
              THEN MAP['h', CAST(name AS BYTES), name, x'00ff', 'é', CAST('' AS BYTES)] END""";

    private static final List<Table> RECORDS =
            List.of(
                    new Table(
                            "value",
                            1,
                            ORDER,
                            "a INT, b INT, c STRING, d DECIMAL(10, 2), e ARRAY<STRING>, f TIMESTAMP(3)",
                            JSON
                                    + ", 'json.timestamp-format.standard' = 'ISO-8601',"
                                    + " 'properties.compression.type' = 'gzip'",
                            "SELECT * FROM events"),
                    new Table(
                            "prefixed",
                            4,
                            ORDER,
                            "id INT, key_name STRING, name STRING, key_k INT",
                            KAFKA
                                    + """
                                    'key.format' = 'json', 'key.fields' = 'key_k;key_name',
                                    'key.fields-prefix' = 'key_', 'value.format' = 'csv',
                                    'value.csv.field-delimiter' = '|',
                                    'value.fields-include' = 'EXCEPT_KEY'""",
                            "SELECT id, name, UPPER(name), k FROM events"),
                    new Table(
                            "null_keys",
                            3,
                            ORDER,
                            PAIRS,
                            KAFKA
                                    + """
                                    'key.format' = 'raw', 'key.fields' = 'name', 'format' = 'avro',
                                    'sink.partitioner' = 'fixed'""",
                            SELECT_PAIRS),
                    new Table(
                            "null_values",
                            1,
                            ORDER,
                            "name STRING",
                            KAFKA + "'format' = 'raw', 'sink.delivery-guarantee' = 'none'",
                            "SELECT name FROM events"),
                    new Table(
                            "metadata",
                            1,
                            ORDER_AND_TIME,
                            """
                            sent TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', id INT,
                            place BIGINT METADATA FROM 'offset' VIRTUAL,
                            headers MAP<STRING, BYTES> METADATA, name STRING""",
                            JSON,
                            "SELECT CAST(ts AS TIMESTAMP_LTZ(3)), id, %s, name FROM events"
                                    .formatted(HEADERS)),
                    new Table(
                            "list",
                            2,
                            ORDER,
                            "id INT, topic STRING METADATA",
                            """
                            'connector' = 'kafka', 'topic' = '$a;$b', 'format' = 'json',
                            'key.format' = 'csv', 'key.fields' = 'id'""",
                            "SELECT id, %s FROM events".formatted(EITHER_TOPIC)),
                    new Table(
                            "pattern",
                            2,
                            ORDER,
                            "id INT, name STRING, topic STRING METADATA",
                            """
                            'connector' = 'kafka', 'topic-pattern' = '$[ab]', 'format' = 'json',
                            'sink.partitioner' = '%s'"""
                                    .formatted(ByEverything.class.getName()),
                            "SELECT id, name, %s FROM events".formatted(EITHER_TOPIC)),
                    new Table(
                            "round_robin",
                            3,
                            CONTENT,
                            PAIRS,
                            JSON + ", 'sink.partitioner' = 'round-robin'",
                            SELECT_PAIRS));

    private static final List<Table> CHANGES =
            List.of(
                    new Table(
                            "upserts",
                            3,
                            ORDER,
                            KEYED,
                            UPSERTS + "'topic' = '$a', 'value.fields-include' = 'EXCEPT_KEY'",
                            SELECT_CHANGES),
                    new Table(
                            "buffered",
                            2,
                            ORDER_AND_TIME,
                            KEYED
                                    + """
                                    , headers MAP<STRING, BYTES> METADATA, topic STRING METADATA,
                                    `timestamp` TIMESTAMP_LTZ(3) METADATA""",
                            UPSERTS + "'topic' = '$a;$b', " + BUFFER,
                            "SELECT *, %s, %s, TO_TIMESTAMP_LTZ(id, 3) FROM changes"
                                    .formatted(HEADERS, EITHER_TOPIC)),
                    new Table(
                            "buffered_nested_keys",
                            2,
                            CONTENT,
                            "tags ARRAY<STRING>, id INT, PRIMARY KEY (tags) NOT ENFORCED",
                            UPSERTS + "'topic' = '$a', " + BUFFER.replace("17", "5"),
                            "SELECT tags, id FROM events WHERE tags IS NOT NULL"),
                    new Table(
                            "envelopes",
                            2,
                            ORDER,
                            KEYED,
                            KAFKA
                                    + """
                                    'format' = 'debezium-json', 'key.format' = 'json',
                                    'key.fields' = 'id'""",
                            SELECT_CHANGES));

    /** The fixed partitioner shows which subtask wrote a record. */
    private static final List<Table> SHUFFLES =
            List.of(
                    new Table(
                            "keyed_shuffle",
                            3,
                            ORDER,
                            KEYED,
                            KAFKA
                                    + """
                                    'format' = 'canal-json', 'sink.partitioner' = 'fixed',
                                    'sink.parallelism' = '3'""",
                            SELECT_CHANGES),
                    new Table(
                            "shuffled_upserts",
                            2,
                            CONTENT,
                            KEYED,
                            UPSERTS + "'topic' = '$a', 'sink.parallelism' = '2'",
                            SELECT_CHANGES),
                    new Table(
                            "rebalanced_buffers",
                            2,
                            CONTENT,
                            PAIRS + ", PRIMARY KEY (id) NOT ENFORCED",
                            UPSERTS + "'topic' = '$a', 'sink.parallelism' = '2', " + BUFFER,
                            SELECT_PAIRS),
                    new Table(
                            "rebalanced",
                            1,
                            CONTENT,
                            PAIRS,
                            JSON + ", 'sink.parallelism' = '2'",
                            SELECT_PAIRS));

    private static final List<Table> TRANSACTIONS =
            List.of(
                    new Table("incrementing", 1, ORDER, PAIRS, JSON + EXACTLY_ONCE, SELECT_PAIRS),
                    new Table(
                            "pooling",
                            1,
                            ORDER,
                            PAIRS,
                            JSON
                                    + EXACTLY_ONCE
                                    + ", 'sink.transaction-naming-strategy' = 'POOLING'",
                            SELECT_PAIRS),
                    new Table(
                            "buffered_once",
                            2,
                            ORDER,
                            KEYED,
                            UPSERTS + "'topic' = '$a', " + BUFFER + EXACTLY_ONCE,
                            SELECT_CHANGES));

    private static final Map<String, String> COUNTED =
            Map.of("pipeline.name", RecordCounters.JOB_NAME);

    /** The only checkpoint is the last. */
    private static final Map<String, String> CHECKPOINTED =
            Map.of("execution.checkpointing.interval", "1000 d");

    /** Reads all that it is given. */
    public static final class ByEverything implements KafkaPartitioner<RowData> {
        private static final long serialVersionUID = 1L;

        @Override
        public int partition(RowData row, byte[] key, byte[] value, String topic, int[] parts) {
            int hash = row.getInt(0) + Arrays.hashCode(value) + topic.charAt(topic.length() - 1);
            hash += row.isNullAt(1) ? 0 : row.getString(1).toString().length();
            return parts[Math.floorMod(hash + Arrays.hashCode(key), parts.length)];
        }
    }

    /** Keeps a row, as it may unless objects are reused. */
    public static final class ByPreviousRow implements KafkaPartitioner<RowData> {
        private static final long serialVersionUID = 1L;

        private transient RowData previous;

        @Override
        public int partition(RowData row, byte[] key, byte[] value, String topic, int[] parts) {
            int id = previous == null ? 0 : previous.getInt(0);
            previous = row;
            return parts[id % parts.length];
        }
    }

    @Test
    void everyOptionIsEncodedNatively() throws Exception {
        List<Table> tables = concat(RECORDS, CHANGES);
        Run run =
                new SinkJob(tables)
                        .set(Map.of("pipeline.object-reuse", "true"))
                        .assertSameAsStock();

        assertThat(run.rowsEncodedByFlink()).hasSameSizeAs(tables).containsOnly(0L);
        assertThat(run.records().get("upserts")).anyMatch(record -> record.contains("': NULL {"));
        assertThat(run.records().get("buffered").size())
                .isLessThan(run.records().get("upserts").size());
    }

    @Test
    void shufflesAndTransactionsHaveStocksCounters() throws Exception {
        Table remembering =
                new Table(
                        "remembering",
                        3,
                        ORDER,
                        PAIRS,
                        JSON
                                + ", 'sink.partitioner' = '%s'"
                                        .formatted(ByPreviousRow.class.getName()),
                        SELECT_PAIRS);
        List<Table> tables = concat(concat(SHUFFLES, TRANSACTIONS), List.of(remembering));

        Run run = new SinkJob(tables).set(COUNTED).set(CHECKPOINTED).assertSameAsStock();

        assertThat(run.counters().keySet()).anyMatch(name -> name.contains("Writer numRecordsIn"));
    }

    @Test
    @Tag("long")
    void shufflesAndTransactionsAreEncodedNatively() throws Exception {
        Run run = new SinkJob(concat(SHUFFLES, TRANSACTIONS)).set(CHECKPOINTED).assertSameAsStock();

        assertThat(run.rowsEncodedByFlink()).hasSize(3 + 2 + 2 + 2 + 3).containsOnly(0L);
    }

    /** With unaligned checkpoints, a shuffle delivers rows. */
    @ParameterizedTest
    @Tag("long")
    @ValueSource(
            strings = {
                "pipeline.operator-chaining.enabled=false",
                "execution.checkpointing.unaligned.enabled=true",
                "millrace.batch-size=1",
                "table.exec.sink.upsert-materialize=FORCE"
            })
    void otherSettingsOfTheJob(String setting) throws Exception {
        String[] pair = setting.split("=");
        new SinkJob(concat(concat(CHANGES, SHUFFLES), RECORDS.subList(4, 7)))
                .set(COUNTED)
                .set(CHECKPOINTED)
                .set(Map.of(pair[0], pair[1]))
                .assertSameAsStock();
    }

    /** No codec writes a text that is not UTF-8. */
    @Test
    void rowsThatAreLeftToFlinkKeepTheirPlaces() throws Exception {
        List<Message> texts =
                IntStream.range(0, 1500)
                        .mapToObj(
                                i -> Message.of(new byte[] {'a', (byte) (i % 100 == 7 ? -1 : 'b')}))
                        .toList();
        String input =
                """
                CREATE TABLE texts (name STRING, id INT METADATA FROM 'offset' VIRTUAL)
                WITH (%s, %s, 'format' = 'raw')"""
                        .formatted(
                                Kafka.shared().topic(1).write(texts).options("kafka"), Topic.WHOLE);
        String query = "SELECT id, name FROM texts";
        List<Table> tables =
                List.of(
                        new Table("values", 1, ORDER, PAIRS, JSON, query),
                        new Table(
                                "keys",
                                2,
                                ORDER,
                                PAIRS,
                                JSON
                                        + """
                                        , 'key.format' = 'json', 'key.fields' = 'name',
                                        'value.fields-include' = 'EXCEPT_KEY'""",
                                query),
                        new Table(
                                "buffered",
                                1,
                                ORDER,
                                PAIRS + ", PRIMARY KEY (id) NOT ENFORCED",
                                UPSERTS + "'topic' = '$a', " + BUFFER,
                                query));

        Run run = new SinkJob(tables, input).assertSameAsStock();

        assertThat(run.rowsEncodedByFlink()).containsExactly(15L, 15L, 15L);
    }

    /** Flink writes the first record, or the first buffer, and so registers the schemas. */
    @Test
    void aRegistrysIdsAreLearnedFromFlink() throws Exception {
        try (LocalRegistry registry = new LocalRegistry()) {
            String options =
                    """
                    'connector' = 'upsert-kafka', 'topic' = '$a',
                    'key.format' = 'avro-confluent', 'key.avro-confluent.url' = '%1$s',
                    'value.format' = 'avro-confluent', 'value.avro-confluent.url' = '%1$s'"""
                            .formatted(registry.url());
            String columns = PAIRS + ", PRIMARY KEY (id) NOT ENFORCED";
            List<Table> tables =
                    List.of(
                            new Table("direct", 2, ORDER, columns, options, SELECT_PAIRS),
                            new Table(
                                    "buffered",
                                    2,
                                    ORDER,
                                    columns,
                                    options + ", " + BUFFER,
                                    SELECT_PAIRS));

            Run run = new SinkJob(tables).assertSameAsStock();

            assertThat(run.rowsEncodedByFlink()).containsExactlyInAnyOrder(1L, 17L);
        }
    }

    @Test
    @Tag("long")
    void aBufferTakesAKeyInRowsAndInBatchesForOne() throws Exception {
        Table mixed =
                new Table(
                        "mixed",
                        1,
                        CONTENT,
                        "tags ARRAY<STRING>, PRIMARY KEY (tags) NOT ENFORCED",
                        UPSERTS + "'topic' = '$a', " + BUFFER.replace("17", "9999"),
                        "SELECT * FROM lists UNION ALL SELECT * FROM lists WHERE CARDINALITY(tags) > 0");
        String input =
                """
                CREATE TABLE lists (tags ARRAY<STRING>) WITH ('connector' = 'inline', 'rows' = '
                  {"tags": ["a", "b"]}
                  {"tags": ["c"]}
                  {"tags": ["a", "b"]}')""";

        Run run =
                new SinkJob(List.of(mixed), input)
                        .set(Map.of("pipeline.object-reuse", "true"))
                        .assertSameAsStock();

        assertThat(run.records().get("mixed")).hasSize(2);
    }

    private static List<Table> concat(List<Table> first, List<Table> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
