package millrace.tests.kafka;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import millrace.tests.connectors.Playback;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.StateGauges;
import org.apache.flink.table.api.PlanReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which edges into a Kafka sink carry batches, and when their rows reach the broker. */
class KafkaSinkFlowTest {
    private static final String KEYED = "id INT, name STRING, PRIMARY KEY (id) NOT ENFORCED";
    private static final String FORMATS = "'key.format' = 'json', 'value.format' = 'json'";
    private static final String INSERT = "INSERT INTO kafka_out SELECT id, name FROM events";

    @Test
    void aCopyPassesBatchesAndReportsNothing(@TempDir Path directory) throws Exception {
        Path report = directory.resolve("report");
        List<Message> messages =
                IntStream.range(0, 3000)
                        .mapToObj(
                                i ->
                                        Message.of(
                                                "{ \"name\": \"é%d\", \"id\": %d }"
                                                        .formatted(i, i)))
                        .toList();
        Topic in = Kafka.shared().topic(1).write(messages);

        KafkaJobs.assertSame(
                Comparison.CHANGELOG,
                session -> {
                    Topic out = Kafka.shared().topic(1);
                    session.set("millrace.skip-unprofitable", true)
                            .set("millrace.report.file", report)
                            .set("pipeline.name", StateGauges.JOB_NAME)
                            .setUp(
                                    "CREATE TABLE kafka_in (id INT, name STRING) WITH (%s, %s, 'format' = 'json')"
                                            .formatted(in.options("kafka"), Topic.WHOLE),
                                    table(
                                            "id INT, name STRING",
                                            out,
                                            "kafka",
                                            "'format' = 'json'"));
                    String copy = "INSERT INTO kafka_out SELECT * FROM kafka_in";
                    try (Job job = KafkaJobs.start(session, copy)) {
                        job.awaitEnd();
                        if (session.engine().isNative()) {
                            assertThat(session.explain(copy).section()).containsExactly("native");
                            assertThat(job.nativeOperators()).isEmpty();
                            assertThat(StateGauges.read(job, "rowsEncodedByFlink"))
                                    .containsExactly(0L);
                        }
                    }
                    return out.read().stream().map(message -> message.at(null)).toList();
                });

        assertThat(report).doesNotExist();
    }

    @Test
    void aCheckpointCommitsEveryRowBeforeItsBarrier() throws Exception {
        Topic topic = Kafka.shared().topic(2);
        String options =
                """
                %s, 'sink.buffer-flush.max-rows' = '400', 'sink.buffer-flush.interval' = '1 d',
                'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '%s'"""
                        .formatted(FORMATS, Kafka.freshName());
        Session session =
                SinkJob.withInputs(new Session(MILLRACE))
                        .set(Session.CHECKPOINTS_ON_REQUEST)
                        .setUp(table(KEYED, topic, "upsert-kafka", options));
        Playback playback = session.holdAt(0.5);

        try (Job job = KafkaJobs.start(session, INSERT)) {
            job.awaitHeld(playback);
            assertThat(topic.readCommitted()).isEmpty();
            job.checkpoint();
            assertThat(topic.read()).hasSize(750);
        }
    }

    @Test
    void theBufferIsFlushedAfterItsInterval() throws Exception {
        Topic topic = Kafka.shared().topic(1);
        String options =
                FORMATS
                        + ", 'sink.buffer-flush.max-rows' = '9999',"
                        + " 'sink.buffer-flush.interval' = '50 ms'";
        Session session =
                SinkJob.withInputs(new Session(MILLRACE))
                        .setUp(table(KEYED, topic, "upsert-kafka", options));
        session.holdAt(0.5);

        try (Job job = KafkaJobs.start(session, INSERT)) {
            job.await("the rows were written", () -> topic.read().size() == 750);
        }
    }

    /** Its operators have uids, which Flink passes on to the writer and the committer. */
    @Test
    @Tag("long")
    void aCompiledPlanHasStocksOperatorIds() throws Exception {
        Topic topic = Kafka.shared().topic(2);
        String table = table(KEYED, topic, "upsert-kafka", FORMATS + ", 'sink.parallelism' = '2'");
        String plan =
                SinkJob.withInputs(new Session(STOCK))
                        .setUp(table)
                        .tables()
                        .compilePlanSql(INSERT)
                        .asJsonString();

        KafkaJobs.assertSame(
                Comparison.CHANGELOG,
                session -> {
                    SinkJob.withInputs(session)
                            .set("pipeline.name", StateGauges.JOB_NAME)
                            .setUp(table);
                    session.tables().executePlan(PlanReference.fromJsonString(plan));
                    try (Job job = Job.justSubmitted().assertRunsOn(session.engine())) {
                        job.awaitEnd();
                        assertThat(StateGauges.read(job, "rowsEncodedByFlink"))
                                .isEqualTo(
                                        session.engine().isNative() ? List.of(0L, 0L) : List.of());
                        return job.topology();
                    }
                });

        assertThat(topic.read()).hasSize(2 * 1500);
    }

    @Test
    void explainNamesWhatCostsARowEdge() throws Exception {
        Topic topic = Kafka.shared().topic(1);
        String noCodec = "Calc -> sink kafka_out (the format foreign has no native codec)";

        assertThat(edgesInto(topic, "'format' = 'foreign'", false)).containsExactly(noCodec);
        assertThat(
                        edgesInto(
                                topic,
                                "'key.format' = 'foreign', 'key.fields' = 'id', 'format' = 'json'",
                                false))
                .containsExactly(noCodec);
        String shuffled = "'format' = 'json', 'sink.parallelism' = '2'";
        assertThat(edgesInto(topic, shuffled, false)).isEmpty();
        assertThat(edgesInto(topic, shuffled, true))
                .containsExactly("Calc -> sink kafka_out (checkpoints are unaligned)");
    }

    private static List<String> edgesInto(Topic topic, String options, boolean unaligned) {
        return SinkJob.withInputs(new Session(MILLRACE))
                .set(Session.CHECKPOINTS_ON_REQUEST)
                .set("execution.checkpointing.unaligned.enabled", unaligned)
                .setUp(table("id INT, name STRING", topic, "kafka", options))
                .explain(INSERT)
                .rowEdges()
                .stream()
                .filter(edge -> edge.contains("kafka_out"))
                .toList();
    }

    private static String table(String columns, Topic topic, String connector, String options) {
        return "CREATE TABLE kafka_out (%s) WITH (%s, %s)"
                .formatted(columns, topic.options(connector), options);
    }
}
