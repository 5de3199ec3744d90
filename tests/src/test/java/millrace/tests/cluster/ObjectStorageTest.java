package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.lake.CsvFolder;
import millrace.tests.lake.LakeTable;
import millrace.tests.lake.Lines;
import org.apache.flink.core.execution.SavepointFormatType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flink's two S3 plugins against a real server: s3p is Presto's, and s3a is Hadoop's. */
@Tag("named")
class ObjectStorageTest {
    private static final int ROWS = 5000;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    static Path directory;

    private static S3Server server;
    private static Installation flink;
    private static Program taskManager;

    @BeforeAll
    static void start() throws Exception {
        server = new S3Server(directory.resolve("s3"));
        flink = new Installation(directory.resolve("flink"), server.options());
        flink.addJars("lib", Jars.lake("hadoop"));
        flink.addJars("lib", Jars.lake("parquet-bundle"));
        for (Path plugin : Jars.list(S3Server.HOME.resolve("plugins"))) {
            flink.addJars("plugins/" + plugin.getFileName(), List.of(plugin));
        }
        flink.start("jobmanager.sh", "start-foreground");
        taskManager = flink.start("taskmanager.sh", "start-foreground");
        server.createBucket();
        flink.awaitSlots(1);
    }

    @AfterAll
    static void stop() throws Exception {
        try (S3Server closed = server) {
            flink.close();
        }
    }

    /** A killed TaskManager, a retained checkpoint, and savepoints to stock Flink and back. */
    @ParameterizedTest
    @CsvSource({"s3p, rocksdb", "s3a, hashmap"})
    void snapshots(String scheme, String backend) throws Exception {
        String root = "%s://%s/%s".formatted(scheme, S3Server.BUCKET, backend);
        FileJob files = new FileJob(directory.resolve(backend), FileJob.TOTALS);
        Map<String, String> options = checkpointsIn(root);
        options.put("state.backend.type", backend);

        RemoteJob job = goOn(files, Engine.MILLRACE, options);
        assertThat(job.latest("completed").path("external_path").asText()).contains(root);
        replaceTaskManager(job);
        files.addInput(ROWS);
        files.awaitStocksResult();
        job.cancel();
        options.put(Snapshot.RESTORE_PATH, throughHadoop(job.retainedCheckpoint()));
        for (Engine engine : List.of(Engine.MILLRACE, Engine.STOCK)) {
            job = goOn(files, engine, options);
            String savepoint = job.stop(root, SavepointFormatType.CANONICAL);
            options.put(Snapshot.RESTORE_PATH, throughHadoop(savepoint));
        }
        goOn(files, Engine.MILLRACE, options).cancel();
    }

    /** Each engine reads what Millrace wrote, through a killed TaskManager. */
    @Test
    void parquet() throws Exception {
        String root = "s3a://" + S3Server.BUCKET + "/parquet";
        String table =
                """
                CREATE TABLE lake (%s)
                WITH ('connector' = 'filesystem', 'format' = 'parquet', 'path' = '%s/table')"""
                        .formatted(LakeTable.COLUMNS, root);
        CsvFolder input = new CsvFolder(directory.resolve("rows"));
        Session writer =
                flink.session(Engine.MILLRACE, checkpointsIn(root))
                        .setUp(input.ddl("arrivals"), table);
        RemoteJob job = RemoteJob.of(flink, writer, "INSERT INTO lake SELECT * FROM arrivals");
        input.add(0, ROWS);
        job.await("a file", () -> server.tree("parquet/table").contains("part-"));
        assertThat(taskManager.hasLoaded("libmillrace_arrow.so")).isTrue();
        input.add(ROWS, 2 * ROWS);
        replaceTaskManager(job);
        input.add(2 * ROWS, 3 * ROWS);
        job.awaitCheckpoint();
        job.awaitCheckpoint();
        job.stop(root, SavepointFormatType.NATIVE);

        for (Engine engine : Engine.values()) {
            CsvFolder output = new CsvFolder(directory.resolve(engine.name()));
            Session reader = flink.session(engine, Map.of()).setUp(output.ddl("copied"), table);
            String insert = "INSERT INTO copied SELECT * FROM lake";
            if (engine.isNative()) {
                assertThat(reader.explain(insert).section()).containsExactly("native");
            }
            RemoteJob.of(flink, reader, insert).awaitState("FINISHED");
            Lines.assertSame(CsvFolder.lines(0, 3 * ROWS), output.committed());
        }
    }

    /** Presto's client takes a folder of SeaweedFS for a file, so Flink cannot resolve it. */
    private static String throughHadoop(String snapshot) {
        return snapshot.replace("s3p:", "s3a:");
    }

    private static Map<String, String> checkpointsIn(String root) {
        Map<String, String> options = Snapshot.retainedIn(directory);
        options.putAll(Session.ONE_RESTART);
        options.put("restart-strategy.fixed-delay.attempts", "1000");
        options.put("restart-strategy.fixed-delay.delay", "1 s");
        options.put("execution.checkpointing.dir", root + "/checkpoints");
        options.put("execution.checkpointing.interval", "1 s");
        options.put("execution.checkpointing.min-pause", "1 s");
        options.put("execution.checkpointing.incremental", "true");
        options.put("execution.checkpointing.data-inline-threshold", "0");
        options.put("parallelism.default", "2");
        return options;
    }

    /** Starts a job, and sees it commit stock's result for all input so far and some more. */
    private static RemoteJob goOn(FileJob files, Engine engine, Map<String, String> options)
            throws Exception {
        RemoteJob job = new RemoteJob(flink, files.submit(flink.session(engine, options), true));
        files.addInput(ROWS);
        job.awaitCheckpoint();
        files.awaitStocksResult();
        return job;
    }

    private static void replaceTaskManager(RemoteJob job) throws Exception {
        flink.kill(taskManager);
        taskManager = flink.start("taskmanager.sh", "start-foreground");
        job.await("the restore", () -> job.checkpoints("restored") > 0);
        job.awaitCheckpoint();
    }
}
