package millrace.tests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** What a real cluster's log says of an application, which explains a query and then runs it. */
@Tag("long")
class PlannerLogTest {
    private static final String STOOD_DOWN = "Millrace is not active: ";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private Installation flink;
    private FileJob job;
    private String log;

    @BeforeEach
    void install() throws Exception {
        flink = new Installation(directory.resolve("flink"));
        job = new FileJob(directory.resolve("data"), FileJob.TOTALS);
        job.addInput(100);
    }

    @AfterEach
    void stop() throws Exception {
        flink.close();
    }

    @Test
    void oneLineHasTheVerdictAndAMistypedNameIsWarnedOf() throws Exception {
        run(List.of(), "millrace.disabled-functions=sum;CONUT", "millrace.disabled-operators=Sink")
                .assertRanNatively();

        assertThat(lines("INFO .*Millrace: "))
                .singleElement()
                .asString()
                .endsWith("Millrace: native\t(job: default_catalog.default_database.totals)");
        assertOneWarning("millrace.disabled-functions names CONUT");
    }

    @Test
    void twoCopiesOfTheJarLeaveTheJobOnFlink() throws Exception {
        Files.copy(lib().resolve("millrace.jar"), lib().resolve("older.jar"));

        assertOnFlink(run(List.of()));
        assertOneWarning(STOOD_DOWN + "there are several copies of its jar");
    }

    @Test
    void soDoesAnotherFlink() throws Exception {
        byte[] version = "project.version=1.17.2".getBytes(UTF_8);
        Jars.write(lib().resolve("a.jar"), Map.of(".flink-runtime.version.properties", version));

        assertOnFlink(run(List.of()));
        assertOneWarning(STOOD_DOWN + ".*1\\.17");
    }

    @Test
    void soDoesATemporaryFolderThatForbidsExecution() throws Exception {
        Path tmp = Files.createDirectory(directory.resolve("noexec"));
        String mount =
                "mount -t tmpfs -o noexec tmpfs \"$0\" && JVM_ARGS=-Djava.io.tmpdir=$0 exec \"$@\"";

        assertOnFlink(
                run(List.of("unshare", "--map-root-user", "--mount", "sh", "-c", mount, "" + tmp)));
        assertOneWarning("the native library did not load: .*noexec");
    }

    /** Returns the TaskManager. */
    private Program run(List<String> wrapper, String... options) throws Exception {
        Program application =
                flink.startApplicationThrough(wrapper, job.script(false), List.of(options));
        Program taskManager = flink.start("taskmanager.sh", "start-foreground");
        log = application.awaitOutput();
        job.awaitStocksResult();
        return taskManager;
    }

    private static void assertOnFlink(Program taskManager) throws Exception {
        assertThat(taskManager.hasLoaded("libmillrace.so")).isFalse();
    }

    private void assertOneWarning(String pattern) {
        assertThat(lines("WARN +millrace\\.")).singleElement().asString().containsPattern(pattern);
    }

    private List<String> lines(String pattern) {
        return log.lines().filter(line -> line.matches(".*" + pattern + ".*")).toList();
    }

    private Path lib() {
        return flink.home().resolve("lib");
    }
}
