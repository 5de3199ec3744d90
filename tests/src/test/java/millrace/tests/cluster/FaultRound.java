package millrace.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Snapshot;
import millrace.tests.rigging.RiggedFormat;
import millrace.tests.rigging.RiggedFunction;
import millrace.tests.rigging.Switch;
import org.apache.flink.core.execution.SavepointFormatType;

/** One job that input keeps coming to, while it suffers one fault after another. */
final class FaultRound implements AutoCloseable {
    enum Fault {
        KILL_DURING_CHECKPOINT,
        KILL_DURING_RESTORE,
        LOST_JOB_MANAGER,
        RESCALING,
        FULL_DISK,
        FAILING_STORAGE,
        SLOW_SINK,
        THROWING_FUNCTION,
        CANCEL_UNDER_BACK_PRESSURE
    }

    private static final String BACKEND = "state.backend.type";
    private static final String UNALIGNED = "execution.checkpointing.unaligned.enabled";
    private static final String PARALLELISM = "parallelism.default";
    private static final String BATCH_SIZE = "millrace.batch-size";
    private static final String NO_SPACE = "No space left on device";
    private static final Pattern BEGUN_IN_MILLRACE =
            Pattern.compile(
                    "\\A.*(\\R(?!\\tat (org|millrace)\\.).*)*\\R\\tat millrace\\.(?!tests)");
    private static final int ROWS_PER_FILE = 300;
    private static final int ROWS_OF_A_BURST = 3000;

    private final RiggedCluster cluster;
    private final Path directory;
    private final Random random;
    private final FileJob files;
    private final ScheduledExecutorService feeder = Executors.newSingleThreadScheduledExecutor();
    private final Map<String, String> options = new HashMap<>();
    private final Set<String> ownFailures = new LinkedHashSet<>();
    private String sinkFormat = FileJob.SINK_FORMAT;
    private volatile RemoteJob job;
    private long fedAt;

    FaultRound(RiggedCluster cluster, Path directory, Random random) throws Exception {
        this.cluster = cluster;
        this.directory = directory;
        this.random = random;
        files = new FileJob(directory, FileJob.rigged(cluster.switches));
        options.put("execution.checkpointing.interval", "1 s");
        options.put("execution.checkpointing.min-pause", "500 ms");
        options.put("execution.checkpointing.tolerable-failed-checkpoints", "1");
        options.put(
                "execution.checkpointing.externalized-checkpoint-retention",
                "RETAIN_ON_CANCELLATION");
        // If storage fails under a file that tasks share, Flink's writer can end the TaskManager.
        options.put("execution.checkpointing.unaligned.max-subtasks-per-channel-state-file", "1");
        options.put("restart-strategy.type", "fixed-delay");
        options.put("restart-strategy.fixed-delay.attempts", "1000");
        options.put("restart-strategy.fixed-delay.delay", "500 ms");
    }

    void start() throws Exception {
        files.addInput(ROWS_OF_A_BURST);
        cluster.flink.awaitSlots(1);
        submit(Map.of());
        feeder.scheduleWithFixedDelay(this::feed, 0, 1, TimeUnit.SECONDS);
        job.awaitCheckpoint();
    }

    /** Returns when the fault has struck, and the job has completed a checkpoint after it. */
    void suffer(Fault fault) throws Exception {
        files.addInput(ROWS_PER_FILE);
        switch (fault) {
            case KILL_DURING_CHECKPOINT -> restoringAfter(() -> killAt(Switch.STALL_UPLOAD));
            case KILL_DURING_RESTORE -> killDuringRestore();
            case LOST_JOB_MANAGER -> restoringAfter(cluster::replaceJobManager);
            case RESCALING -> moveThroughSavepoint(Map.of());
            case FULL_DISK -> fillDisks();
            case FAILING_STORAGE -> restoringAfter(this::failStorage);
            case SLOW_SINK -> restoreRecordsInFlight();
            case THROWING_FUNCTION -> restoringAfter(this::throwOnce);
            case CANCEL_UNDER_BACK_PRESSURE -> cancelUnderBackPressure();
        }
        job.awaitCheckpoint();
        collectFailures();
    }

    /** The failures of all its jobs that began in Millrace, other than for a full disk. */
    Set<String> ownFailures() {
        return ownFailures;
    }

    /** A JobManager remembers only the latest ones, and a new one none. */
    private void collectFailures() {
        job.failures().stream()
                .map(trace -> trace.substring(Math.max(0, trace.lastIndexOf("Caused by: "))))
                .filter(
                        cause ->
                                !cause.contains(NO_SPACE)
                                        && BEGUN_IN_MILLRACE.matcher(cause).find())
                .forEach(ownFailures::add);
    }

    /** Returns the number of changes, which are stock's. */
    int finish() throws Exception {
        feeder.shutdown();
        assertThat(feeder.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        int changes = files.awaitStocksResult(RiggedFunction.DECLARATION);
        // A row that came twice might be committed after all the others.
        job.awaitCheckpoint();
        job.cancel();
        collectFailures();
        assertThat(files.changeCount()).isEqualTo(changes);
        return changes;
    }

    @Override
    public void close() {
        feeder.shutdownNow();
    }

    private void killAt(Switch stall) throws Exception {
        stall.turnOn(cluster.switches);
        cluster.replaceTaskManager(awaitTaker(stall));
    }

    private void killDuringRestore() throws Exception {
        Switch.STALL_RESTORE.turnOn(cluster.switches);
        throwOnce();
        long taskManager = awaitTaker(Switch.STALL_RESTORE);
        restoringAfter(() -> cluster.replaceTaskManager(taskManager));
    }

    private void fillDisks() throws Exception {
        require(Map.of(BACKEND, "rocksdb"));
        long restores = job.checkpoints("restored");
        // A restart frees space, and later ones find none.
        while (job.checkpoints("restored") < restores + 2) {
            try (AutoCloseable full = cluster.fillDisks()) {
                restoringAfter(() -> {});
            }
        }
        job.await(
                "a failure for want of space",
                () -> job.failures().stream().anyMatch(trace -> trace.contains(NO_SPACE)));
    }

    private void failStorage() throws Exception {
        long failed = job.checkpoints("failed");
        Switch.FAIL_STORAGE.turnOn(cluster.switches);
        job.await("failed checkpoints", () -> job.checkpoints("failed") >= failed + 2);
        Switch.FAIL_STORAGE.turnOff(cluster.switches);
    }

    /** A barrier cannot overtake the rows of a batch, so those are few. */
    private void restoreRecordsInFlight() throws Exception {
        sinkFormat = RiggedFormat.options(cluster.switches);
        moveThroughSavepoint(Map.of(UNALIGNED, "true", BATCH_SIZE, "50"));
        sinkFormat = FileJob.SINK_FORMAT;
        job.awaitCheckpoint();
        holdBack(Switch.SLOW_SINK);
        long before = job.latest("completed").path("id").asLong();
        job.await(
                "a checkpoint with records in flight",
                () -> {
                    var latest = job.latest("completed");
                    return latest.path("id").asLong() > before
                            && latest.path("persisted_data").asLong() > 0;
                });
        restoringAfter(this::throwOnce);
        Switch.SLOW_SINK.turnOff(cluster.switches);
    }

    private void throwOnce() throws Exception {
        Switch.THROW.turnOn(cluster.switches);
        files.addInput(ROWS_PER_FILE);
        awaitTaker(Switch.THROW);
        job.await("the failure", () -> job.latestFailure().contains(RiggedFunction.FAILURE));
    }

    private void cancelUnderBackPressure() throws Exception {
        holdBack(Switch.SLOW_DOWN);
        job.cancel();
        Switch.SLOW_DOWN.turnOff(cluster.switches);
        submit(Map.of(Snapshot.RESTORE_PATH, job.retainedCheckpoint()));
    }

    /** The network's buffers may hold a whole burst, so one follows another. */
    private void holdBack(Switch slowness) throws Exception {
        long before = job.backPressuredMillis();
        slowness.turnOn(cluster.switches);
        AtomicReference<Instant> nextBurst = new AtomicReference<>(Instant.MIN);
        job.await(
                "back pressure",
                () -> {
                    if (Instant.now().isAfter(nextBurst.get())) {
                        files.addInput(ROWS_OF_A_BURST);
                        nextBurst.set(Instant.now().plusSeconds(15));
                    }
                    return job.backPressuredMillis() > before + 1000;
                });
    }

    private void require(Map<String, String> needed) throws Exception {
        if (!options.entrySet().containsAll(needed.entrySet())) {
            moveThroughSavepoint(needed);
            job.awaitCheckpoint();
        }
    }

    private void moveThroughSavepoint(Map<String, String> needed) throws Exception {
        String folder = directory.resolve("savepoints").toUri().toString();
        SavepointFormatType format = any(List.of(SavepointFormatType.values()));
        Map<String, String> next = new HashMap<>(needed);
        next.put(Snapshot.RESTORE_PATH, job.stop(folder, format));
        submit(next);
    }

    /** Each job has another parallelism than the last, and random options besides these. */
    private void submit(Map<String, String> needed) throws Exception {
        if (job != null) {
            collectFailures();
        }
        int parallelism = Integer.parseInt(options.getOrDefault(PARALLELISM, "2"));
        options.put(PARALLELISM, String.valueOf(2 + (parallelism + 2 + random.nextInt(2)) % 3));
        options.put(BACKEND, any(List.of("hashmap", "rocksdb")));
        options.put(UNALIGNED, String.valueOf(random.nextInt(3) == 0));
        options.put("execution.checkpointing.incremental", String.valueOf(random.nextBoolean()));
        options.put("millrace.memory-budget", any(List.of("2 mb", "64 mb")));
        options.put(BATCH_SIZE, any(List.of("50", "4096")));
        options.putAll(needed);
        var session =
                cluster.flink.session(Engine.MILLRACE, options).setUp(RiggedFunction.DECLARATION);
        job = new RemoteJob(cluster.flink, files.submit(session, true, sinkFormat));
    }

    private void restoringAfter(Harm harm) throws Exception {
        long before = job.latest("restored").path("restore_timestamp").asLong();
        harm.strike();
        job.await(
                "a restore",
                () -> job.latest("restored").path("restore_timestamp").asLong() > before);
    }

    private long awaitTaker(Switch taken) throws Exception {
        job.await(taken + " to be taken", () -> taken.taker(cluster.switches).isPresent());
        long process = taken.taker(cluster.switches).orElseThrow();
        taken.turnOff(cluster.switches);
        return process;
    }

    /** Once for each checkpoint, so that no backlog grows while the job is down. */
    private void feed() {
        try {
            long checkpoint = job.latest("completed").path("id").asLong();
            if (checkpoint != fedAt) {
                fedAt = checkpoint;
                files.addInput(ROWS_PER_FILE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private interface Harm {
        void strike() throws Exception;
    }

    @Override
    public String toString() {
        return "parallelism %s on %s, unaligned %s"
                .formatted(options.get(PARALLELISM), options.get(BACKEND), options.get(UNALIGNED));
    }
}
