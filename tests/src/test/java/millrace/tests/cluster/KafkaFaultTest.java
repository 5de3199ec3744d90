package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import millrace.broker.Broker;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.kafka.Kafka;
import millrace.tests.kafka.KafkaJobs;
import millrace.tests.kafka.Message;
import millrace.tests.kafka.Topic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * A stateful job from Kafka to Kafka, exactly once, whose processes fail amid a transaction. It has
 * the shaded connector among its own jars. A failed test leaves its folder, with Flink's logs.
 */
@Tag("long")
class KafkaFaultTest {
    private static final int MESSAGES_AT_A_TIME = 500;
    private static final String INSERT =
            """
            INSERT INTO kafka_out
            SELECT name, n, SUM(n) OVER (PARTITION BY name ORDER BY arrived) FROM kafka_in""";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private Installation flink;
    private Broker broker;
    private Kafka kafka;
    private Topic input;
    private Topic output;
    private Program application;
    private Program taskManager;
    private int written;

    @BeforeEach
    void install() throws Exception {
        flink = new Installation(directory.resolve("flink"));
        broker = Kafka.newBroker();
        kafka = new Kafka(broker.address());
        input = kafka.topic(3);
        output = kafka.topic(2);
    }

    @AfterEach
    void stop() throws Exception {
        flink.close();
        kafka.close();
        broker.close();
    }

    @Test
    void aKilledTaskManagerAndARestartedBroker() throws Exception {
        start("INCREMENTING");
        killTaskManager();
        runIntoATransaction();
        broker.stop();
        broker.start();
        assertStocksResult();
    }

    /** The commits of the last checkpoint may fail with the broker, and are left to the restore. */
    @Test
    void aKilledBrokerAloneAndWithTheTaskManager() throws Exception {
        start("POOLING");
        broker.kill();
        broker.start();
        runIntoATransaction();
        broker.kill();
        killTaskManager();
        broker.start();
        assertStocksResult();
    }

    private void start(String transactionNaming) throws Exception {
        String guarantee =
                """
                , 'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = 'job',
                'sink.transaction-naming-strategy' = '%s'"""
                        .formatted(transactionNaming);
        List<String> statements = new ArrayList<>(tables("", output, guarantee));
        statements.addAll(List.of("EXPLAIN " + INSERT, INSERT));
        Path script =
                Files.writeString(directory.resolve("job.sql"), String.join(";\n", statements));
        flink.addJars("usrlib", Jars.shaded());
        application =
                flink.startApplication(
                        script,
                        List.of(
                                "execution.checkpointing.interval=500ms",
                                "restart-strategy.type=fixed-delay",
                                "restart-strategy.fixed-delay.attempts=100"));
        taskManager = flink.start("taskmanager.sh", "start-foreground");
        runIntoATransaction();
    }

    private void killTaskManager() throws Exception {
        assertNative();
        flink.kill(taskManager);
        taskManager = flink.start("taskmanager.sh", "start-foreground");
    }

    /** Sees new input committed, and returns while yet more input is on its way. */
    private void runIntoATransaction() throws Exception {
        write();
        awaitCommits();
        flink.await(
                "an open transaction",
                () -> {
                    write();
                    return output.hasOpenTransaction();
                });
        write();
    }

    private void assertStocksResult() throws Exception {
        write();
        awaitCommits();
        assertNative();
        flink.awaitRestore();

        Topic reference = kafka.topic(2);
        Session stock = new Session(Engine.STOCK);
        tables(", 'scan.bounded.mode' = 'latest-offset'", reference, "").forEach(stock::setUp);
        KafkaJobs.insert(stock, INSERT);
        Comparison.BAG.assertSame(reference.texts(), output.texts());
    }

    private void assertNative() throws Exception {
        taskManager.assertRanNatively();
        if (Engine.MILLRACE.isNative()) {
            assertThat(application.output())
                    .containsPattern("== Millrace ==\\s+native")
                    .doesNotContainPattern("(?m)^rows: ");
        }
    }

    private void write() throws Exception {
        input.write(
                IntStream.range(written, written + MESSAGES_AT_A_TIME)
                        .mapToObj(n -> Message.of("name " + n % 97, "{\"n\": " + n + "}"))
                        .toList());
        written += MESSAGES_AT_A_TIME;
    }

    private void awaitCommits() throws Exception {
        flink.await("a commit", () -> output.readCommitted().size() >= written);
    }

    private List<String> tables(String sourceOptions, Topic sink, String sinkOptions) {
        String formats =
                """
                'key.format' = 'raw', 'key.fields' = 'name', 'value.format' = 'json',
                'value.fields-include' = 'EXCEPT_KEY'""";
        return List.of(
                """
                CREATE TABLE kafka_in (name STRING, n BIGINT, arrived AS PROCTIME())
                WITH (%s, %s, 'scan.startup.mode' = 'earliest-offset'%s)"""
                        .formatted(input.options("kafka"), formats, sourceOptions),
                "CREATE TABLE kafka_out (name STRING, n BIGINT, total BIGINT) WITH (%s, %s%s)"
                        .formatted(sink.options("kafka"), formats, sinkOptions));
    }
}
