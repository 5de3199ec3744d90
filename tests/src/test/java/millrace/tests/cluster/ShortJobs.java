package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.rigging.RiggedFunction;
import millrace.tests.rigging.Switch;
import org.apache.flink.util.FileUtils;

/** Jobs with a jar of their own, which take each query, backend and way of ending in turn. */
final class ShortJobs {
    private enum End {
        FINISHED,
        FAILED,
        CANCELED
    }

    private static final List<Map<String, String>> BACKENDS =
            List.of(
                    Map.of("state.backend.type", "hashmap"),
                    Map.of("state.backend.type", "hashmap", "millrace.memory-budget", "1 kb"),
                    Map.of(
                            "state.backend.type",
                            "rocksdb",
                            "execution.checkpointing.incremental",
                            "true"));
    private static final int QUERIES = 2;
    private static final int ROWS = 2000;

    /** So many jobs have had every combination. */
    static final int KINDS = End.values().length * BACKENDS.size() * QUERIES;

    private final Installation flink;
    private final Path directory;
    private final Path switches;
    private final Path jar;
    private final Map<String, Instant> abortedCheckpoints = new HashMap<>();
    private int count;

    ShortJobs(Installation flink, Path directory) throws Exception {
        this.flink = flink;
        this.directory = directory;
        switches = Files.createDirectories(directory.resolve("switches"));
        jar = Jars.ofClasses(directory.resolve("job.jar"), Switch.class.getPackageName());
    }

    void runNext() throws Exception {
        End end = End.values()[count % End.values().length];
        Path folder = directory.resolve("job-" + count);
        Session session =
                flink.session(Engine.MILLRACE, Map.of("pipeline.jars", jar.toUri().toString()))
                        .set(BACKENDS.get(count / End.values().length % BACKENDS.size()))
                        .set("execution.checkpointing.interval", "500 ms")
                        .set("parallelism.default", 2)
                        .setUp(RiggedFunction.DECLARATION);
        FileJob files = new FileJob(folder, FileJob.rigged(switches));
        files.addInput(ROWS);
        boolean continuous = end != End.FINISHED;
        RemoteJob job =
                count++ % QUERIES == 0
                        ? new RemoteJob(flink, files.submit(session, continuous))
                        : RemoteJob.of(flink, session, intoParquet(session, folder, continuous));
        if (continuous) {
            job.awaitCheckpoint();
        }
        switch (end) {
            case FINISHED -> job.awaitState("FINISHED");
            case CANCELED -> job.cancel();
            case FAILED -> {
                Switch.THROW.turnOn(switches);
                files.addInput(ROWS);
                flink.await("the failure", () -> job.state().equals("FAILED"));
                assertThat(job.latestFailure()).contains(RiggedFunction.FAILURE);
                Switch.THROW.turnOff(switches);
            }
        }
        job.abortedCheckpoint()
                .ifPresent(start -> abortedCheckpoints.put("" + job.client().getJobID(), start));
        FileUtils.deleteDirectoryQuietly(folder.toFile());
    }

    /** By the ID of each job that has ended amid a checkpoint: when that had started. */
    Map<String, Instant> abortedCheckpoints() {
        return abortedCheckpoints;
    }

    private String intoParquet(Session session, Path folder, boolean continuous) {
        session.setUp(
                """
                CREATE TABLE clicks (k INT, page STRING, n BIGINT, pt AS PROCTIME())
                WITH ('connector' = 'datagen', 'fields.k.min' = '0', 'fields.k.max' = '999', %s)"""
                        .formatted(
                                continuous
                                        ? "'rows-per-second' = '%d'".formatted(ROWS)
                                        : "'number-of-rows' = '%d'".formatted(ROWS)),
                """
                CREATE TABLE pages (k INT, page STRING, n BIGINT)
                WITH ('connector' = 'filesystem', 'format' = 'parquet', 'path' = '%s')"""
                        .formatted(folder.resolve("pages").toUri()));
        return """
               INSERT INTO pages SELECT k, MAX(page) OVER w, rigged('%s', SUM(n) OVER w) FROM clicks
               WINDOW w AS (PARTITION BY k ORDER BY pt ROWS BETWEEN 3 PRECEDING AND CURRENT ROW)"""
                .formatted(switches);
    }
}
