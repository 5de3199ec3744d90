package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The README's way onto Millrace and back, with Flink's own clients and the jar itself. */
@Tag("long")
class MovingJobTest {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private FileJob job;
    private String restore = "";

    @Test
    void aRunningJobComesToMillraceAndGoesBack() throws Exception {
        job = new FileJob(directory.resolve("data"), FileJob.TOTALS);
        try (Installation flink = new Installation(directory.resolve("flink"))) {
            Path installed = flink.home().resolve("lib/millrace.jar");
            Path removed = directory.resolve("millrace.jar");

            Files.move(installed, removed);
            assertThat(runAndStop(flink)).as("native").isFalse();
            Files.move(removed, installed);
            assertThat(runAndStop(flink)).as("native").isTrue();
            Files.move(installed, removed);
            assertThat(runAndStop(flink)).as("native").isFalse();
        }
    }

    /** From the start of the cluster to its end. Returns whether the job ran natively. */
    private boolean runAndStop(Installation flink) throws Exception {
        job.addInput(2000);
        Program jobManager = flink.start("jobmanager.sh", "start-foreground");
        Program taskManager = flink.start("taskmanager.sh", "start-foreground");
        flink.awaitSlots(2);
        Path script = job.script(true);
        Files.writeString(script, restore + Files.readString(script));
        flink.run("sql-client.sh", "-hist", "" + directory.resolve("history"), "-f", "" + script);
        job.awaitStocksResult();

        Path savepoints = Files.createTempDirectory(directory, "savepoints");
        String id = flink.rest("/jobs").at("/jobs/0/id").asText();
        flink.run("flink", "stop", "--savepointPath", savepoints.toString(), id);
        restore =
                "SET 'execution.state-recovery.path' = '%s';\n"
                        .formatted(Jars.list(savepoints).get(0));

        boolean isNative = taskManager.hasLoaded("libmillrace.so");
        for (Program program : List.of(taskManager, jobManager)) {
            flink.kill(program);
        }
        return isNative;
    }
}
