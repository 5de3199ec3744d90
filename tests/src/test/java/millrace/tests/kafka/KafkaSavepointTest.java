package millrace.tests.kafka;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import org.apache.flink.core.execution.SavepointFormatType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Offsets and open transactions pass from stock Flink to Millrace and back. A savepoint commits
 * nothing, so each job's output becomes visible only when the other engine restores it.
 */
class KafkaSavepointTest {
    private static final int PART = 300;
    private static final int KEYS = 40;

    /** Each message of the input must give one message of output. */
    private record Flow(
            String connector,
            String columns,
            String formats,
            String sourceOptions,
            String query,
            IntFunction<Message> input) {}

    @TempDir Path directory;

    private Flow flow;
    private Topic input;
    private Topic output;
    private final String transactionPrefix = Kafka.freshName();

    @Test
    void kafka() throws Exception {
        thereAndBack(
                new Flow(
                        "kafka",
                        "k STRING, n BIGINT, arrived AS PROCTIME()",
                        "'key.format' = 'raw', 'key.fields' = 'k', 'value.format' = 'json'",
                        ", 'scan.startup.mode' = 'earliest-offset'",
                        "SELECT k, SUM(n) OVER (PARTITION BY k ORDER BY arrived) FROM kafka_in",
                        i -> Message.of(key(i), value(i))));
    }

    @Tag("long")
    @Test
    void upsertKafka() throws Exception {
        thereAndBack(
                new Flow(
                        "upsert-kafka",
                        "k STRING PRIMARY KEY NOT ENFORCED, n BIGINT",
                        "'key.format' = 'raw', 'value.format' = 'json'",
                        "",
                        "SELECT k, n + 1 FROM kafka_in WHERE n >= 0",
                        i -> Message.of(key(i), i / KEYS % 3 == 2 ? null : value(i))));
    }

    private void thereAndBack(Flow chosen) throws Exception {
        flow = chosen;
        input = Kafka.shared().topic(3);
        output = Kafka.shared().topic(2);
        writePart(0);
        String first = runPart(0, new Session(STOCK), 2);
        String second = runPart(1, new Session(MILLRACE).set(Snapshot.RESTORE_PATH, first), 3);
        try (Job job = start(new Session(STOCK).set(Snapshot.RESTORE_PATH, second), 2)) {
            awaitPart(job, 2);
            job.checkpoint();
            Comparison.BAG.assertSame(uninterrupted().texts(), output.texts());
        }
    }

    /** Saves after this part, and is cancelled after the next, which must then be aborted. */
    private String runPart(int part, Session session, int parallelism) throws Exception {
        try (Job job = start(session, parallelism)) {
            awaitPart(job, part);
            String savepoint = job.savepoint(directory, SavepointFormatType.CANONICAL);
            writePart(part + 1);
            awaitWritten(job, 2 * part + 2);
            assertThat(output.hasOpenTransaction()).isTrue();
            assertThat(output.readCommitted()).hasSize(part * PART);
            return savepoint;
        }
    }

    /** Each part but the first is written twice: by the job that is cancelled, and by the next. */
    private void awaitPart(Job job, int part) throws Exception {
        job.awaitRunning();
        job.await("the restored commits", () -> output.readCommitted().size() >= part * PART);
        awaitWritten(job, 2 * part + 1);
    }

    private void awaitWritten(Job job, int parts) throws Exception {
        job.await(parts + " parts", () -> output.readUncommitted().size() >= parts * PART);
    }

    private Job start(Session session, int parallelism) throws Exception {
        session.set(Session.CHECKPOINTS_ON_REQUEST).set("parallelism.default", parallelism);
        String guarantee =
                ", 'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '%s'"
                        .formatted(transactionPrefix);
        session.setUp(source(""), table("kafka_out", output, guarantee));
        return KafkaJobs.start(session, "INSERT INTO kafka_out " + flow.query);
    }

    private Topic uninterrupted() throws Exception {
        Topic reference = Kafka.shared().topic(2);
        Session session = new Session(STOCK);
        session.setUp(
                source(", 'scan.bounded.mode' = 'latest-offset'"),
                table("kafka_out", reference, ""));
        KafkaJobs.insert(session, "INSERT INTO kafka_out " + flow.query);
        return reference;
    }

    private String source(String options) {
        return table("kafka_in", input, flow.sourceOptions + options);
    }

    private String table(String name, Topic topic, String options) {
        return "CREATE TABLE %s (%s) WITH (%s, %s%s)"
                .formatted(
                        name, flow.columns, topic.options(flow.connector), flow.formats, options);
    }

    private void writePart(int part) throws Exception {
        input.write(IntStream.range(part * PART, (part + 1) * PART).mapToObj(flow.input).toList());
    }

    private static String key(int i) {
        return "key " + i % KEYS;
    }

    private static String value(int i) {
        return "{\"k\": \"%s\", \"n\": %s}".formatted(key(i), i);
    }
}
