package millrace.cli.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.StreamSupport;
import millrace.cli.ProcessMeter;
import millrace.cli.nexmark.EventGenerator;
import millrace.cli.nexmark.KeyedRows;
import millrace.cli.nexmark.Milestones;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.table.api.TableEnvironment;

/**
 * A query whose state grows large.
 *
 * @param memory bytes of managed memory, for all slots together
 * @param inMemory whether that holds all the state, whose size in memory is then measured
 */
record LargeStateTrial(
        Query query,
        boolean skewed,
        long memory,
        long stateBytes,
        boolean inMemory,
        Map<String, String> options)
        implements Trial {

    /** The heap is small and all resident from the start, so that any growth is native memory. */
    static final List<String> JVM_OPTIONS = List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");

    private static final int CHECKPOINTS = 20;
    private static final int MIN_CHECKPOINTS = 10;
    private static final long WARM_UP_ROWS = 100_000;
    private static final long MAX_CHECKED_ROWS = 500_000;

    @Override
    public Outcome run(boolean mustBeNative, Path folder) {
        Map<String, String> all = new HashMap<>();
        all.put("taskmanager.memory.managed.size", Long.toString(memory));
        all.put("execution.checkpointing.interval", "1 d");
        all.put("execution.checkpointing.min-pause", "1 d");
        // Without it stock's filters outgrow a small cache, and it reads them anew for each row.
        all.put("state.backend.rocksdb.memory.partitioned-index-filters", "true");
        all.putAll(options);
        BenchCluster cluster = new BenchCluster(mustBeNative, all, folder);
        return cluster.run(() -> measure(cluster));
    }

    /** A join keeps every row, and an aggregate every other one. */
    private long rows() {
        return stateBytes / KeyedRows.STORED_BYTES * (query.key().isPresent() ? 2 : 1);
    }

    private Outcome measure(BenchCluster cluster) throws Exception {
        long warmUpRows = Math.min(WARM_UP_ROWS, rows());
        cluster.warmUp(run -> runToEnd(cluster, warmUpRows, false));
        JobClient job = runToEnd(cluster, rows(), true);
        Duration cpu = cluster.meter().cpu();
        Duration wall = cluster.meter().wall();
        long growth = ProcessMeter.peakResidentBytes() - cluster.meter().residentBytesAtStart();
        Checkpoints checkpoints = cluster.checkpointsOf(job);
        if (checkpoints.count() < MIN_CHECKPOINTS) {
            return new Outcome.Failed("Only " + checkpoints.count() + " checkpoints completed.");
        }
        Outcome.State state =
                new Outcome.State(
                        StateGauges.sum(job.getJobID(), "cacheMisses").orElse(Double.NaN),
                        inMemory ? bytesPerRow(cluster) : Double.NaN);
        return new Outcome.Measured(check(cluster), rows(), cpu, wall, growth, checkpoints, state);
    }

    /** Holds a job before its last leg, and weighs what it keeps on the heap and natively. */
    private double bytesPerRow(BenchCluster cluster) throws Exception {
        long idleHeap = ProcessMeter.liveHeapBytes();
        List<Milestones.Milestone> milestones = Milestones.start(rows(), CHECKPOINTS);
        milestones.subList(0, CHECKPOINTS - 3).forEach(each -> each.passed().complete(null));
        JobClient job =
                cluster.submit(
                        query, tables -> createInput(tables, rows()), Tables.blackhole(), false);
        CompletableFuture<?> end = job.getJobExecutionResult();
        CompletableFuture.anyOf(milestones.get(CHECKPOINTS - 2).reached(), end).get();
        ProcessMeter.awaitQuiet();
        double bytes =
                ProcessMeter.liveHeapBytes()
                        - idleHeap
                        + StateGauges.sum(job.getJobID(), "memoryUsed").orElse(0);
        job.cancel().get();
        end.exceptionally(cancelled -> null).get();
        return bytes / (stateBytes / KeyedRows.STORED_BYTES * (CHECKPOINTS - 1.0) / CHECKPOINTS);
    }

    /** On fewer rows, and with Millrace's budget cut in proportion, so that it spills as much. */
    private String check(BenchCluster cluster) throws Exception {
        long rows = Math.min(MAX_CHECKED_ROWS, rows());
        long budget = (long) ((double) memory * rows / rows() / EventGenerator.READERS);
        Digest digest = DigestSinkFactory.startDigest();
        Milestones.start(rows, 1);
        cluster.submit(
                        query,
                        tables -> {
                            tables.getConfig().set("millrace.memory-budget", Long.toString(budget));
                            createInput(tables, rows);
                        },
                        Tables.digest(query),
                        false)
                .getJobExecutionResult()
                .get();
        return digest.toString();
    }

    private JobClient runToEnd(BenchCluster cluster, long rows, boolean timed) throws Exception {
        List<Milestones.Milestone> milestones = Milestones.start(rows, CHECKPOINTS);
        JobClient job =
                cluster.submit(
                        query, tables -> createInput(tables, rows), Tables.blackhole(), timed);
        ProcessMeter.forgetPeak();
        CompletableFuture<?> end = job.getJobExecutionResult();
        for (Milestones.Milestone milestone : milestones) {
            CompletableFuture.anyOf(milestone.reached(), end).get();
            tryCheckpoint(cluster, job);
            milestone.passed().complete(null);
        }
        // The job ends with a checkpoint. If that one fails, no periodic one is there to follow it.
        while (end.copy().completeOnTimeout(null, 1, TimeUnit.SECONDS).get() == null) {
            if (hasFinishedTask(cluster, job)) {
                tryCheckpoint(cluster, job);
            }
        }
        return job;
    }

    /** One that meets a starting or an ending task fails, and is not counted. */
    private static void tryCheckpoint(BenchCluster cluster, JobClient job) throws Exception {
        cluster.flink.triggerCheckpoint(job.getJobID()).exceptionally(failure -> null).get();
    }

    private static boolean hasFinishedTask(BenchCluster cluster, JobClient job) throws Exception {
        var graph = cluster.flink.getExecutionGraph(job.getJobID()).get();
        return StreamSupport.stream(graph.getAllExecutionVertices().spliterator(), false)
                .anyMatch(task -> task.getExecutionState() == ExecutionState.FINISHED);
    }

    private void createInput(TableEnvironment tables, long rows) {
        tables.executeSql(
                """
                CREATE TABLE keyed (fresh BOOLEAN, k BIGINT, v BIGINT, payload STRING)
                WITH ('connector' = 'nexmark', 'events' = '%d', 'keys' = '%s')"""
                        .formatted(rows, skewed ? "skewed" : "uniform"));
    }
}
