package millrace.tests.cluster;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/**
 * A stateful job from JSON files to a changelog in files, which Flink commits exactly once. Each
 * input row changes its group, so the number of changes does not depend on how the files race.
 */
final class FileJob {
    private static final int ROWS_PER_FILE = 2000;
    private static final String INSERT =
            """
            INSERT INTO totals SELECT name, COUNT(*), SUM(price), COUNT(DISTINCT item)
            FROM orders WHERE item <> 7 GROUP BY name""";

    private final Path directory;
    private final Path input;
    private final Path output;
    private final Random random = new Random(1);
    private int files;

    FileJob(Path directory) throws IOException {
        this.directory = directory;
        this.input = Files.createDirectories(directory.resolve("input"));
        this.output = Files.createDirectories(directory.resolve("output"));
    }

    /** Adds a file for each of two readers. A file appears whole. */
    void addInput() throws IOException {
        for (int reader = 0; reader < 2; reader++) {
            List<String> lines = new ArrayList<>();
            for (int row = 0; row < ROWS_PER_FILE; row++) {
                lines.add(
                        "{\"name\": \"customer %s\", \"item\": %s, \"price\": %s.25}"
                                .formatted(
                                        random.nextInt(300),
                                        random.nextInt(20),
                                        random.nextInt(99)));
            }
            Path next = Files.write(directory.resolve("next"), lines);
            Files.move(next, input.resolve(files++ + ".json"));
        }
    }

    /** Writes a script that explains and starts the job. A continuous job waits for more files. */
    Path script(boolean continuous) throws IOException {
        List<String> statements = new ArrayList<>();
        if (continuous) {
            statements.add("SET 'execution.checkpointing.interval' = '300 ms'");
        }
        statements.addAll(tables(continuous, output));
        statements.addAll(List.of("EXPLAIN " + INSERT, INSERT));
        return Files.writeString(
                directory.resolve("job.sql"), String.join(";\n", statements) + ";\n");
    }

    List<String> committedChanges() throws IOException {
        return read(output);
    }

    /** What stock Flink commits for all the input so far. */
    List<String> stockChanges() throws Exception {
        Path stockOutput = Files.createTempDirectory(directory, "stock");
        Session session = new Session(Engine.STOCK);
        tables(false, stockOutput).forEach(session::setUp);
        session.setUp(INSERT);
        Job.justSubmitted().assertRunsOn(Engine.STOCK).awaitEnd();
        return read(stockOutput);
    }

    private List<String> tables(boolean continuous, Path sink) {
        return List.of(
                """
                CREATE TABLE orders (name STRING, item INT, price DECIMAL(10, 2))
                WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '%s'%s)"""
                        .formatted(
                                input.toUri(),
                                continuous ? ", 'source.monitor-interval' = '100 ms'" : ""),
                """
                CREATE TABLE totals (name STRING, orders BIGINT, spent DECIMAL(38, 2), items BIGINT)
                WITH ('connector' = 'filesystem', 'format' = 'debezium-json', 'path' = '%s',
                  'sink.rolling-policy.rollover-interval' = '100 ms',
                  'sink.rolling-policy.check-interval' = '100 ms')"""
                        .formatted(sink.toUri()));
    }

    /** A file that is not committed yet has a name that starts with a dot. */
    private static List<String> read(Path sink) throws IOException {
        ObjectMapper json = new ObjectMapper();
        List<String> changes = new ArrayList<>();
        for (File file : sink.toFile().listFiles((parent, name) -> !name.startsWith("."))) {
            for (String line : Files.readAllLines(file.toPath())) {
                JsonNode change = json.readTree(line);
                changes.add(
                        change.hasNonNull("after")
                                ? "+I " + change.get("after")
                                : "-D " + change.get("before"));
            }
        }
        return changes;
    }
}
