package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Many jobs come and go on one TaskManager, beside a long one with a TTL, and nothing leaks. */
@Tag("named")
class SoakTest {
    private static final int JOBS = Integer.getInteger("soak.jobs", 200);
    private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("soak.minutes", 30));
    private static final Duration TTL = Duration.ofSeconds(30);

    /** Less than 10 kB a job. The JDK's libraries use malloc too. */
    private static final long MALLOC_SLACK_KB = 2000;

    /** A twentieth of what the long job's state would take if it never expired. */
    private static final long RESIDENT_SLACK_KB = 32_000;

    /** The heap is resident from the start, so that its use does not show as growth. */
    private static final Map<String, String> OPTIONS =
            Map.of(
                    "env.java.opts.taskmanager", "-XX:+AlwaysPreTouch " + Holdings.JVM_OPTION,
                    "taskmanager.numberOfTaskSlots", "3",
                    "blob.service.cleanup.interval", "1");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private Installation flink;
    private Program taskManager;

    @Test
    void nothingLeaks() throws Exception {
        try (Installation installation = new Installation(directory.resolve("flink"), OPTIONS)) {
            flink = installation;
            flink.addJars("lib", Jars.lake("hadoop"));
            flink.addJars("lib", Jars.lake("parquet-bundle"));
            flink.start("jobmanager.sh", "start-foreground");
            taskManager =
                    flink.start("taskmanager.sh", "start-foreground", "-Dio.tmp.dirs=" + tmp());
            flink.awaitSlots(1);
            soak(new ShortJobs(flink, directory));
        }
    }

    private void soak(ShortJobs shortJobs) throws Exception {
        // Libraries load and pools start when they are first needed.
        for (int i = 0; i < ShortJobs.KINDS; i++) {
            shortJobs.runNext();
        }
        Holdings start = settledHoldings();
        System.out.println("At the start: " + start);

        RemoteJob longJob = startLongJob();
        Thread.sleep(TTL.multipliedBy(3).toMillis());
        List<Long> resident = new ArrayList<>();
        List<Long> stateKb = new ArrayList<>();
        Instant begun = Instant.now();
        for (int done = 1; done <= JOBS; done++) {
            shortJobs.runNext();
            Instant due = begun.plus(LENGTH.multipliedBy(done).dividedBy(JOBS));
            Thread.sleep(Math.max(0, Duration.between(Instant.now(), due).toMillis()));
            if (done % 5 == 0) {
                resident.add(Holdings.residentKb(taskManager));
            }
            if (done % 10 == 0) {
                longJob.awaitCheckpoint();
                stateKb.add(longJob.latest("completed").path("state_size").asLong() / 1024);
                System.out.printf(
                        "%d jobs: %d kB resident, %d kB in the long job's checkpoint%n",
                        done, last(resident), last(stateKb));
            }
        }
        assertThat(longJob.state()).isEqualTo("RUNNING");
        longJob.cancel();

        Holdings end = settledHoldings();
        int sixth = Math.max(1, resident.size() / 6);
        long first = median(resident.subList(0, sixth));
        long last = median(resident.subList(resident.size() - sixth, resident.size()));
        System.out.println("At the end: " + end);
        System.out.printf("Resident: %d kB in the first sixth, %d kB in the last%n", first, last);
        for (int i = 0; i < JOBS / 2; i++) {
            shortJobs.runNext();
        }
        long later = settledHoldings().mallocKb();
        System.out.printf("After %d more jobs: %d kB from malloc%n", JOBS / 2, later);

        assertThat(end.beyond(start)).isEmpty();
        assertThat(later).isLessThan(end.mallocKb() + MALLOC_SLACK_KB / 5);
        assertThat(last(stateKb)).isLessThan(stateKb.get(0) * 3 / 2);
        assertStorageHasOnlyLateUploads(shortJobs.abortedCheckpoints());
        assertThat(end.mallocKb()).isLessThan(start.mallocKb() + MALLOC_SLACK_KB);
        assertThat(last).isLessThan(first + RESIDENT_SLACK_KB);
    }

    /** No key comes twice, so only the TTL ends the growth of its state. */
    private RemoteJob startLongJob() throws Exception {
        Session session =
                flink.session(Engine.MILLRACE, Map.of("execution.checkpointing.interval", "10 s"))
                        .set("table.exec.state.ttl", TTL.toSeconds() + " s")
                        .setUp(
                                """
                                CREATE TABLE visits (k BIGINT, page STRING)
                                WITH ('connector' = 'datagen', 'rows-per-second' = '1000')""",
                                """
                                CREATE TABLE ignored (page STRING, latest STRING, n BIGINT)
                                WITH ('connector' = 'blackhole')""");
        String insert =
                """
                INSERT INTO ignored SELECT page, latest, n FROM visits JOIN (
                  SELECT k, MAX(page) AS latest, COUNT(DISTINCT page) AS n FROM visits GROUP BY k)
                USING (k)""";
        RemoteJob job = RemoteJob.of(flink, session, insert);
        job.awaitCheckpoint();
        return job;
    }

    /** Flink frees slots, jars and class loaders a little after a job has ended. */
    private Holdings settledHoldings() throws Exception {
        flink.await(
                "free slots", () -> flink.rest("/overview").path("slots-available").asInt() == 3);
        flink.await("the jobs' class loaders to go", () -> taskManager.jobClassLoaders() == 0);
        Holdings before;
        Holdings now = Holdings.of(taskManager, tmp());
        do {
            before = now;
            Thread.sleep(3000);
            now = Holdings.of(taskManager, tmp());
        } while (!now.counts().equals(before.counts()));
        return now;
    }

    /**
     * A JobManager whose job has ended drops a task's report of a checkpoint, and leaves the files
     * that it names. It does so on either engine.
     */
    private void assertStorageHasOnlyLateUploads(Map<String, Instant> aborted) throws IOException {
        Path storage = flink.home().resolve("checkpoints");
        Set<String> jobs = new HashSet<>();
        try (Stream<Path> all = Files.walk(storage)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                String job = storage.relativize(file).getName(0).toString();
                assertThat(Files.getLastModifiedTime(file).toInstant())
                        .as("%s, if it is of an aborted checkpoint", file)
                        .isAfterOrEqualTo(aborted.getOrDefault(job, Instant.MAX));
                jobs.add(job);
            }
        }
        System.out.printf(
                "%d jobs ended amid a checkpoint, and %d left files%n",
                aborted.size(), jobs.size());
        assertThat(jobs).hasSizeLessThanOrEqualTo(1 + aborted.size() / 2);
    }

    private Path tmp() {
        return directory.resolve("tmp");
    }

    private static long last(List<Long> values) {
        return values.get(values.size() - 1);
    }

    private static long median(List<Long> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
