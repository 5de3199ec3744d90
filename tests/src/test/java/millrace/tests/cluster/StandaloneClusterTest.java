package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import millrace.tests.harness.Engine;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real Flink processes with the jar in lib/. A failed test leaves its folder, with the logs. */
class StandaloneClusterTest {
    private static final int KILLED = 128 + 9;
    private static final int ROWS_PER_FILE = 2000;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private Installation flink;
    private FileJob job;

    @BeforeEach
    void install() throws Exception {
        flink = new Installation(directory.resolve("flink"));
        job = new FileJob(directory.resolve("data"), FileJob.TOTALS);
        job.addInput(ROWS_PER_FILE);
    }

    @AfterEach
    void stop() throws Exception {
        flink.close();
    }

    @Test
    void aJobFromTheSqlClientSurvivesAKilledTaskManager() throws Exception {
        flink.start("jobmanager.sh", "start-foreground");
        Program first = flink.start("taskmanager.sh", "start-foreground");
        flink.awaitSlots(2);
        String history = directory.resolve("history").toString();
        String clientOutput =
                flink.run("sql-client.sh", "-hist", history, "-f", job.script(true).toString());
        assertThat(clientOutput).contains("Job ID: ");
        String jobPath = "/jobs/" + flink.rest("/jobs").at("/jobs/0/id").asText();

        // Output is committed by a checkpoint, so one has completed that holds state.
        job.awaitStocksResult();
        assertNative(clientOutput, first);
        assertThat(flink.rest(jobPath).path("vertices").findValuesAsText("parallelism"))
                .contains("2");
        job.addInput(ROWS_PER_FILE);
        assertThat(first.process().destroyForcibly().waitFor()).isEqualTo(KILLED);

        Program second = flink.start("taskmanager.sh", "start-foreground");
        job.addInput(ROWS_PER_FILE);
        job.awaitStocksResult();
        assertNative(clientOutput, second);
        assertThat(flink.rest(jobPath + "/checkpoints").at("/counts/restored").asInt())
                .isPositive();
    }

    @Test
    void applicationMode() throws Exception {
        assertThat(runApplication().hasLoaded("librocksdb.so")).isFalse();
    }

    /** The TaskManager has Flink's default size, and it alone is told of the backend. */
    @Tag("long")
    @ParameterizedTest
    @CsvSource({"rocksdb, 0.4", "rocksdb, 0", "hashmap, 0"})
    void managedMemory(String backend, String fraction) throws Exception {
        Program taskManager =
                runApplication(
                        "-Dstate.backend.type=" + backend,
                        "-Dtaskmanager.memory.managed.fraction=" + fraction);

        assertThat(taskManager.hasLoaded("librocksdb.so")).isEqualTo(backend.equals("rocksdb"));
        assertThat(taskManager.output().contains("Raise taskmanager.memory.managed.size"))
                .isEqualTo(fraction.equals("0"));
    }

    private Program runApplication(String... taskManagerOptions) throws Exception {
        Program application = flink.startApplication(job.script(false), List.of());
        String[] arguments =
                Stream.concat(Stream.of("start-foreground"), Stream.of(taskManagerOptions))
                        .toArray(String[]::new);
        Program taskManager = flink.start("taskmanager.sh", arguments);

        assertNative(application.awaitOutput(), taskManager);
        job.awaitStocksResult();
        return taskManager;
    }

    private static void assertNative(String explainOutput, Program taskManager) throws Exception {
        taskManager.assertRanNatively();
        if (Engine.MILLRACE.isNative()) {
            assertThat(explainOutput).containsPattern("== Millrace ==\\s+native");
        }
    }
}
