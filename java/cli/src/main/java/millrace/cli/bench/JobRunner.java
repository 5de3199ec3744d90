package millrace.cli.bench;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import millrace.cli.Failures;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableEnvironment;

/**
 * The inside of an {@link EngineJvm}: one cluster, which runs a job for each line of the standard
 * input, and ends with that input.
 */
final class JobRunner {
    private static final String SECTION = "== Millrace ==";
    private static final Duration DIGEST_PATIENCE = Duration.ofMinutes(2);

    private final BenchCluster cluster;
    private final boolean mustBeNative;
    private final Path folder;

    private JobRunner(BenchCluster cluster, boolean mustBeNative, Path folder) {
        this.cluster = cluster;
        this.mustBeNative = mustBeNative;
        this.folder = folder;
    }

    public static void main(String[] arguments) {
        try {
            serve(Engine.named(arguments[0]) == Engine.MILLRACE, Path.of(arguments[1]));
            System.exit(0);
        } catch (Throwable e) {
            System.err.println("millrace: " + Failures.describe(e));
            System.exit(1);
        }
    }

    /**
     * Why a job does not count as Millrace's, from its EXPLAIN. The report file would not do: it
     * names no row edge, and says nothing of a plain copy.
     */
    static Optional<String> whyNotNative(String explanation, Predicate<String> allowsRowEdge) {
        int start = explanation.lastIndexOf(SECTION);
        if (start < 0) {
            return Optional.of("Millrace did not plan the job");
        }
        List<String> lines = explanation.substring(start).lines().skip(1).toList();
        Optional<String> flaw =
                lines.stream()
                        .filter(line -> line.matches("(reason|rows): .*"))
                        .filter(line -> line.startsWith("reason") || !allowsRowEdge.test(line))
                        .findFirst();
        return flaw.or(() -> Optional.of(lines.get(0)).filter(word -> !word.equals("native")));
    }

    private static void serve(boolean mustBeNative, Path folder) throws Exception {
        Map<String, String> options = Handover.take(folder.resolve(EngineJvm.OPTIONS_FILE));
        BenchCluster cluster = new BenchCluster(mustBeNative, options, folder);
        JobRunner runner = new JobRunner(cluster, mustBeNative, folder);
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        cluster.taskManagers.start();
        while (requests.readLine() != null) {
            EngineJob job = Handover.take(folder.resolve(EngineJvm.JOB_FILE));
            Outcome outcome;
            try {
                outcome = runner.run(job);
            } catch (Exception e) {
                outcome = new Outcome.Failed(Failures.describe(e));
            }
            Handover.put(folder.resolve(Trial.OUTCOME_FILE), outcome);
        }
    }

    private Outcome run(EngineJob job) throws Exception {
        TableEnvironment tables = cluster.newTables(job.timed());
        String insert = job.prepare(tables);
        boolean checksEngine = mustBeNative && !job.readsBack();
        if (checksEngine) {
            Optional<String> reason = whyNotNative(tables.explainSql(insert), job::allowsRowEdge);
            if (reason.isPresent()) {
                return new Outcome.FellBack(reason.get());
            }
        }
        Digest digest = DigestSinkFactory.startDigest();
        JobClient client = tables.executeSql(insert).getJobClient().orElseThrow();
        if (job.finalDigest().isPresent()) {
            awaitDigest(client, digest, job.finalDigest().get());
            cluster.flink.triggerCheckpoint(client.getJobID()).get();
            cancel(client);
        } else if (job.timed()) {
            client.getJobExecutionResult().get();
        } else {
            awaitEndOrStop(client);
        }
        if (!job.timed()) {
            // A copy in which nothing is native has no row edge for EXPLAIN to name.
            if (checksEngine && !cluster.passesBatches()) {
                return new Outcome.FellBack("neither the source nor the sink is native");
            }
            return measured(digest, Duration.ZERO, Duration.ZERO, Checkpoints.of(null));
        }
        Duration cpu = cluster.meter().cpu();
        Duration wall = cluster.meter().wall();
        Checkpoints checkpoints = cluster.checkpointsOf(client);
        if (checkpoints.count() == 0) {
            return new Outcome.Failed("The timed job completed no checkpoint.");
        }
        return measured(digest, cpu, wall, checkpoints);
    }

    private static void awaitDigest(JobClient client, Digest digest, String expected)
            throws Exception {
        CompletableFuture<?> end = client.getJobExecutionResult();
        String seen = null;
        long deadline = 0;
        while (!expected.equals(seen)) {
            TimeUnit.MILLISECONDS.sleep(50);
            String latest = digest.toString();
            if (!latest.equals(seen)) {
                seen = latest;
                deadline = System.nanoTime() + DIGEST_PATIENCE.toNanos();
            } else if (end.isDone() || System.nanoTime() - deadline > 0) {
                end.getNow(null);
                throw new IllegalStateException("The result is " + seen + ", not " + expected);
            }
        }
    }

    private static void cancel(JobClient client) throws Exception {
        client.cancel().get();
        client.getJobExecutionResult().exceptionally(cancelled -> null).get();
    }

    private void awaitEndOrStop(JobClient client) throws Exception {
        CompletableFuture<?> end = client.getJobExecutionResult();
        while (end.copy().completeOnTimeout(null, 100, TimeUnit.MILLISECONDS).get() == null) {
            if (Files.exists(folder.resolve(EngineJvm.STOP_FILE))) {
                cancel(client);
                return;
            }
        }
    }

    private static Outcome measured(
            Digest digest, Duration cpu, Duration wall, Checkpoints checkpoints) {
        return new Outcome.Measured(
                digest.toString(), 0, cpu, wall, 0, checkpoints, Outcome.State.UNKNOWN);
    }
}
