package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import millrace.tests.formats.LocalRegistry;
import millrace.tests.formats.SchemaRegistry;
import millrace.tests.harness.Await;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Kafka's connector and the formats run natively wherever their jars lie, though Millrace's jar in
 * lib/ cannot see a job's classes. A failed test leaves its folder, with the logs.
 */
@Tag("long")
class KafkaPackagingTest {
    private enum Flavour {
        PLAIN,
        SHADED
    }

    private static final String MESSAGES = "millrace.tests.proto.";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private Installation flink;
    private SchemaRegistry registry;
    private Program taskManager;
    private Topic origin;
    private Path application;
    private Script stocksRun;

    @BeforeEach
    void install() throws Exception {
        flink = new Installation(directory.resolve("flink"));
        registry = new LocalRegistry();
        application =
                Jars.ofClasses(directory.resolve("main.jar"), ScriptApplication.class.getName());
        String value = "{\"i64\": %1$s, \"text\": \"é%1$s\", \"f64\": %1$s.5}";
        origin = Kafka.shared().topic(1);
        origin.write(
                IntStream.range(0, 500).mapToObj(i -> Message.of(value.formatted(i))).toList());
    }

    @AfterEach
    void stop() throws Exception {
        flink.close();
        registry.close();
    }

    @ParameterizedTest
    @EnumSource
    void inLib(Flavour flavour) throws Exception {
        flink.addJars("lib", jars(flavour));
        startCluster();
        runJar(application, flavour);
    }

    @Test
    void withTheJob() throws Exception {
        startCluster();
        for (Flavour flavour : Flavour.values()) {
            List<Path> parts = new ArrayList<>(jars(flavour));
            parts.add(application);
            runJar(Jars.merged(directory.resolve(flavour + ".jar"), parts), flavour);
            runWithAddJar(flavour);
        }
        Await.until(
                "the jobs' class loaders to be collected",
                () -> taskManager.jobClassLoaders() == 0);
    }

    private void startCluster() throws Exception {
        flink.start("jobmanager.sh", "start-foreground");
        taskManager = flink.start("taskmanager.sh", "start-foreground");
        Await.until("a TaskManager", () -> flink.rest("/overview").path("slots-total").asInt() > 0);
    }

    private void runJar(Path jar, Flavour flavour) throws Exception {
        Script script = new Script(flavour == Flavour.PLAIN);
        String main = ScriptApplication.class.getName();
        String file = script.write(List.of()).toString();
        script.check(
                flink.start("flink", "run", "-p", "1", "-c", main, jar.toString(), file)
                        .awaitOutput());
    }

    /** Flink's Protobuf format looks for a message's class where ADD JAR does not put it. */
    private void runWithAddJar(Flavour flavour) throws Exception {
        Script script = new Script(false);
        List<String> preamble =
                new ArrayList<>(
                        List.of(
                                "SET 'table.dml-sync' = 'true'",
                                "SET 'parallelism.default' = '1'"));
        jars(flavour).forEach(jar -> preamble.add("ADD JAR '%s'".formatted(jar)));
        String history = directory.resolve("history").toString();
        String file = script.write(preamble).toString();
        script.check(flink.start("sql-client.sh", "-hist", history, "-f", file).awaitOutput());
    }

    private List<Path> jars(Flavour flavour) throws Exception {
        if (flavour == Flavour.SHADED) {
            return Jars.shaded();
        }
        List<Path> jars = new ArrayList<>(Jars.plain());
        jars.add(Jars.ofClasses(directory.resolve("messages.jar"), MESSAGES));
        return jars;
    }

    private Script stocksRun() throws Exception {
        if (stocksRun == null) {
            stocksRun = new Script(true);
            Session stock = new Session(Engine.STOCK);
            stocksRun.tables.forEach(stock::setUp);
            for (String job : stocksRun.jobs) {
                KafkaJobs.insert(stock, "EXECUTE " + job);
            }
        }
        return stocksRun;
    }

    /** One job writes the rows in each format, and a second reads them back into JSON. */
    private final class Script {
        private final List<String> tables = new ArrayList<>();
        private final List<Topic> topics = new ArrayList<>();
        private final List<String> jobs;

        Script(boolean withProtobuf) throws Exception {
            StringBuilder there = new StringBuilder("STATEMENT SET BEGIN ");
            StringBuilder back = new StringBuilder(there);
            tables.add(table("kafka_in", origin, "'format' = 'json'"));
            for (String format : formats(withProtobuf)) {
                String encoded = addTable(format);
                String decoded = addTable("'format' = 'debezium-json'");
                there.append(
                        "INSERT INTO %s SELECT i64 + 1, `text`, f64 FROM kafka_in; "
                                .formatted(encoded));
                back.append(
                        "INSERT INTO %s SELECT i64 + 1, `text`, f64 FROM %s; "
                                .formatted(decoded, encoded));
            }
            jobs = List.of(there + "END", back + "END");
        }

        Path write(List<String> preamble) throws Exception {
            List<String> statements = new ArrayList<>(preamble);
            statements.addAll(tables);
            jobs.forEach(job -> statements.addAll(List.of("EXPLAIN " + job, "EXECUTE " + job)));
            return Files.writeString(
                    directory.resolve("job.sql"), String.join(";\n", statements) + ";\n");
        }

        void check(String clientOutput) throws Exception {
            assertThat(clientOutput).doesNotContain("[ERROR]");
            taskManager.assertRanNatively();
            if (Engine.MILLRACE.isNative()) {
                assertThat(clientOutput.split("== Millrace ==\\s+native"))
                        .hasSize(1 + jobs.size())
                        .noneMatch(part -> part.contains("\nrows: "));
            }
            List<Topic> stocks = stocksRun().topics;
            for (int i = 0; i < topics.size(); i++) {
                Comparison.BAG.assertSame(stocks.get(i).texts(), topics.get(i).texts());
            }
        }

        private List<String> formats(boolean withProtobuf) {
            List<String> formats = new ArrayList<>(List.of("'format' = 'avro'"));
            for (String name : List.of("avro-confluent", "debezium-avro-confluent")) {
                formats.add(
                        "'format' = '%1$s', '%1$s.url' = '%2$s', '%1$s.subject' = '%1$s'"
                                .formatted(name, registry.url()));
            }
            if (withProtobuf) {
                formats.add(
                        "'format' = 'protobuf', 'protobuf.message-class-name' = '%sScalars'"
                                .formatted(MESSAGES));
            }
            return formats;
        }

        private String addTable(String format) throws Exception {
            String name = "kafka_" + topics.size();
            topics.add(Kafka.shared().topic(1));
            tables.add(table(name, topics.get(topics.size() - 1), format));
            return name;
        }

        private static String table(String name, Topic topic, String format) {
            return "CREATE TABLE %s (i64 BIGINT, `text` STRING, f64 DOUBLE) WITH (%s, %s, %s)"
                    .formatted(name, topic.options("kafka"), Topic.WHOLE, format);
        }
    }
}
