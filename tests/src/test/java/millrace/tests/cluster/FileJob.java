package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import millrace.tests.harness.Await;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/**
 * A stateful job from JSON files to a changelog in files, which Flink commits exactly once. The
 * number of its changes must not depend on how the files race.
 */
final class FileJob {
    /** Each input row changes its group. */
    static final String TOTALS =
            "SELECT name, COUNT(*), SUM(price), COUNT(DISTINCT NULLIF(item, 7)) FROM orders GROUP BY name";

    static final String SINK_FORMAT = "'format' = 'debezium-json'";

    private final Path directory;
    private final String insert;
    private final Path input;
    private final Path output;
    private final Random random = new Random(1);
    private final Map<File, Integer> counted = new HashMap<>();
    private int files;
    private int rows;

    FileJob(Path directory, String query) throws IOException {
        this.directory = directory;
        this.insert = "INSERT INTO totals " + query;
        this.input = Files.createDirectories(directory.resolve("input"));
        this.output = Files.createDirectories(directory.resolve("output"));
    }

    /** An aggregate, a join that calls {@code rigged}, and a deduplication. */
    static String rigged(Path switches) {
        return """
               %s
               UNION ALL SELECT a.name, rigged('%s', a.id), b.price, b.item
               FROM orders AS a JOIN orders AS b ON a.id * 3 = b.id
               UNION ALL SELECT 'first', k, 0, 0 FROM (
                 SELECT k, ROW_NUMBER() OVER (PARTITION BY k ORDER BY PROCTIME()) AS n
                 FROM (SELECT MOD(id, 500) + id / 2000 * 500 AS k FROM orders)) WHERE n = 1"""
                .formatted(TOTALS, switches);
    }

    /** Adds a file for each of two readers. A file appears whole. */
    synchronized void addInput(int rowsPerFile) throws IOException {
        for (int reader = 0; reader < 2; reader++) {
            List<String> lines = new ArrayList<>();
            for (int row = 0; row < rowsPerFile; row++) {
                lines.add(
                        "{\"id\": %s, \"name\": \"customer %s\", \"item\": %s, \"price\": %s.25}"
                                .formatted(
                                        rows++,
                                        random.nextInt(300),
                                        random.nextInt(20),
                                        random.nextInt(99)));
            }
            Path next = Files.write(directory.resolve("next"), lines);
            Files.move(next, input.resolve(files++ + ".json"));
        }
    }

    /** Starts the job. A continuous one waits for more files. */
    JobClient submit(Session session, boolean continuous) {
        return submit(session, continuous, SINK_FORMAT);
    }

    /** The sink's format must write what debezium-json does. */
    JobClient submit(Session session, boolean continuous, String sinkFormat) {
        tables(continuous, output, sinkFormat).forEach(session::setUp);
        return session.tables().executeSql(insert).getJobClient().orElseThrow();
    }

    /** Writes a script that explains and starts the job. */
    Path script(boolean continuous) throws IOException {
        List<String> statements = new ArrayList<>();
        if (continuous) {
            statements.add("SET 'execution.checkpointing.interval' = '300 ms'");
        }
        statements.addAll(tables(continuous, output, SINK_FORMAT));
        statements.addAll(List.of("EXPLAIN " + insert, insert));
        return Files.writeString(
                directory.resolve("job.sql"), String.join(";\n", statements) + ";\n");
    }

    /**
     * Waits for as many changes as stock Flink commits for all the input so far, and sees that they
     * leave the same table: none was lost and none came twice. Returns their number.
     */
    int awaitStocksResult(String... setUp) throws Exception {
        List<String> stock = stockChanges(setUp);
        Await.until(stock.size() + " changes in " + output, () -> changeCount() >= stock.size());
        List<String> committed = read(output);
        assertThat(committed.size()).isEqualTo(stock.size());
        Comparison.FINAL.assertSame(stock, committed);
        return stock.size();
    }

    /** Of those that are committed. */
    int changeCount() throws IOException {
        for (File file : committed(output)) {
            if (!counted.containsKey(file)) {
                counted.put(file, Files.readAllLines(file.toPath()).size());
            }
        }
        return counted.values().stream().mapToInt(Integer::intValue).sum();
    }

    private List<String> stockChanges(String... setUp) throws Exception {
        Path stockOutput = Files.createTempDirectory(directory, "stock");
        Session session = new Session(Engine.STOCK).setUp(setUp);
        tables(false, stockOutput, SINK_FORMAT).forEach(session::setUp);
        session.setUp(insert);
        Job.justSubmitted().assertRunsOn(Engine.STOCK).awaitEnd();
        return read(stockOutput);
    }

    private List<String> tables(boolean continuous, Path sink, String sinkFormat) {
        return List.of(
                """
                CREATE TABLE orders (id BIGINT, name STRING, item INT, price DECIMAL(10, 2))
                WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '%s'%s)"""
                        .formatted(
                                input.toUri(),
                                continuous ? ", 'source.monitor-interval' = '500 ms'" : ""),
                """
                CREATE TABLE totals (name STRING, orders BIGINT, spent DECIMAL(38, 2), items BIGINT)
                WITH ('connector' = 'filesystem', %s, 'path' = '%s',
                  'sink.rolling-policy.rollover-interval' = '500 ms',
                  'sink.rolling-policy.check-interval' = '500 ms')"""
                        .formatted(sinkFormat, sink.toUri()));
    }

    /** A file that is not committed yet has a name that starts with a dot. */
    private static File[] committed(Path sink) {
        return sink.toFile().listFiles((parent, name) -> !name.startsWith("."));
    }

    private static List<String> read(Path sink) throws IOException {
        ObjectMapper json = new ObjectMapper();
        List<String> changes = new ArrayList<>();
        for (File file : committed(sink)) {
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
