package millrace.tests.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import org.apache.flink.connector.kafka.sink.KafkaPartitioner;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A row that Flink's Kafka sink refuses fails the job with the same cause, after the same rows. */
class KafkaSinkFailureTest {
    private static final int BAD_ID = 700;
    private static final String JSON = "'connector' = 'kafka', 'topic' = '$', 'format' = 'json'";

    /** Flink's JSON encoder refuses a NULL key. */
    private static final String BAD_MAP = "MAP[NULLIF(CAST(id AS STRING), '700'), id]";

    public static final class Refusing implements KafkaPartitioner<RowData> {
        private static final long serialVersionUID = 1L;

        @Override
        public int partition(RowData row, byte[] key, byte[] value, String topic, int[] parts) {
            if (row.getInt(0) == BAD_ID) {
                throw new ArithmeticException("no partition");
            }
            return 0;
        }
    }

    @Test
    void theFormatRefusesARow() throws Exception {
        assertSameFailure("m MAP<STRING, INT>", JSON, BAD_MAP, "map data with null keys");
    }

    @Test
    void theTopicIsNotTheTables() throws Exception {
        assertSameFailure(
                "id INT, topic STRING METADATA",
                "'connector' = 'kafka', 'topic-pattern' = '$.?', 'format' = 'json'",
                "id, IF(id = 700, 'other', '$')",
                "Expected topic to match");
    }

    /** Flink's cast to the metadata's NOT NULL type makes it the empty name. */
    @Test
    @Tag("long")
    void theTopicIsNull() throws Exception {
        assertSameFailure(
                "id INT, topic STRING METADATA",
                "'connector' = 'kafka', 'topic-pattern' = '$.?', 'format' = 'json'",
                "id, CASE WHEN id <> 700 THEN '$' END",
                "Expected topic to match");
    }

    @Test
    @Tag("long")
    void theTimestampIsNegative() throws Exception {
        assertSameFailure(
                "id INT, `timestamp` TIMESTAMP_LTZ(3) METADATA",
                JSON,
                "id, TO_TIMESTAMP_LTZ(699 - id, 3)",
                "Invalid timestamp: -1");
    }

    @Test
    @Tag("long")
    void thePartitionerThrows() throws Exception {
        assertSameFailure(
                "id INT",
                JSON + ", 'sink.partitioner' = '%s'".formatted(Refusing.class.getName()),
                "id",
                "no partition");
    }

    /** The client reports this to a callback, and the next row fails. */
    @Test
    @Tag("long")
    void theRecordIsTooLarge() throws Exception {
        assertSameFailure(
                "s STRING",
                JSON + ", 'properties.max.request.size' = '20000'",
                "REPEAT('x', IF(id = 700, 30000, 1))",
                "RecordTooLargeException");
    }

    @Test
    void aBadRowThatTheBufferReplacesIsNeverEncoded() throws Exception {
        List<String> records =
                KafkaJobs.assertSame(
                        Comparison.CHANGELOG,
                        session -> {
                            Topic topic = Kafka.shared().topic(1);
                            SinkJob.withInputs(session);
                            session.setUp(
                                    """
                                    CREATE TABLE kafka_out (k INT, m MAP<STRING, INT>,
                                      PRIMARY KEY (k) NOT ENFORCED)
                                    WITH (%s, 'key.format' = 'json', 'value.format' = 'json',
                                      'sink.buffer-flush.max-rows' = '100',
                                      'sink.buffer-flush.interval' = '1 d')"""
                                            .formatted(topic.options("upsert-kafka")));
                            KafkaJobs.insert(
                                    session,
                                    "INSERT INTO kafka_out SELECT MOD(id, 10), %s FROM events"
                                            .formatted(BAD_MAP));
                            return topic.read().stream().map(m -> m.at(null)).toList();
                        });

        assertThat(records).hasSize(10);
    }

    /** In the options and the values, {@code $} names the topic. */
    private static void assertSameFailure(
            String columns, String options, String values, String cause) throws Exception {
        Topic topic = Kafka.shared().topic(1);
        String table =
                "CREATE TABLE kafka_out (%s) WITH ('properties.bootstrap.servers' = '%s', %s)"
                        .formatted(
                                columns,
                                Kafka.shared().address(),
                                SinkJob.named(options, topic.name()));
        String insert =
                "INSERT INTO kafka_out SELECT %s FROM events"
                        .formatted(SinkJob.named(values, topic.name()));

        List<String> outcome =
                KafkaJobs.assertSame(
                        Comparison.CHANGELOG,
                        session -> fail(SinkJob.withInputs(session).setUp(table), insert));

        assertThat(outcome.get(0)).contains(cause);
        assertThat(Integer.parseInt(outcome.get(1))).isBetween(BAD_ID - 1, BAD_ID);
    }

    /** The root cause, and how many records the writer has sent. */
    private static List<Object> fail(Session session, String insert) throws Exception {
        try (Job job =
                KafkaJobs.start(session.set("pipeline.name", RecordCounters.JOB_NAME), insert)) {
            Throwable cause = job.awaitFailure().orElseThrow();
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            long sent =
                    RecordCounters.take(job).entrySet().stream()
                            .filter(counter -> counter.getKey().endsWith("Writer numRecordsOut"))
                            .mapToLong(counter -> counter.getValue())
                            .sum();
            return List.of(cause.toString(), sent);
        }
    }
}
