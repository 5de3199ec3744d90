package millrace.cli.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import millrace.cli.EmbeddedFlink;
import millrace.cli.ProcessMeter;
import millrace.cli.nexmark.EventGenerator;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableDescriptor;

/** One of Nexmark's queries, an operator's case or a held-out workload, on one input. */
final class QueryTrial implements Trial {
    /** How long a total may stand still, several windows long, before it counts as final. */
    private static final Duration TOTAL_PATIENCE = Duration.ofSeconds(60);

    private final Query query;
    private final Inputs checked;
    private final Inputs timed;
    private final Map<String, String> options;
    private final int taskManagers;
    private transient Path folder;
    private transient BenchCluster cluster;

    /** With no {@code taskManagers}, the tasks run in the trial's JVM. */
    QueryTrial(
            Query query,
            Inputs checked,
            Inputs timed,
            Map<String, String> options,
            int taskManagers) {
        this.query = query;
        this.checked = checked;
        this.timed = timed;
        this.options = options;
        this.taskManagers = taskManagers;
    }

    @Override
    public Outcome run(boolean mustBeNative, Path folder) {
        this.folder = folder;
        Map<String, String> all = EmbeddedFlink.parseOptions(query.option().stream().toList());
        all.putAll(options);
        cluster = new BenchCluster(mustBeNative, all, taskManagers, folder);
        return cluster.run(this::measure);
    }

    private Outcome measure() throws Exception {
        cluster.warmUp(run -> submit(checked, "warm-" + run, false));
        JobClient job = submit(timed, "timed", true);
        job.getJobExecutionResult().get();
        Duration wall = cluster.meter().wall();
        Duration cpu = cluster.meter().cpu().plus(cluster.taskManagers.cpu());
        Checkpoints checkpoints = cluster.checkpointsOf(job);
        if (checkpoints.count() == 0) {
            return new Outcome.Failed("The timed job completed no checkpoint.");
        }
        long peakBytes =
                ProcessMeter.peakResidentBytes() + cluster.taskManagers.peakResidentBytes();
        return new Outcome.Measured(
                check(), timed.count(), cpu, wall, peakBytes, checkpoints, Outcome.State.UNKNOWN);
    }

    private String check() throws Exception {
        if (query.writesFiles()) {
            Path files = Files.createDirectories(folder.resolve("checked"));
            submitCheck(Tables.csvFiles(files)).getJobExecutionResult().get();
            return Digest.ofFiles(files).toString();
        }
        DigestSinkFactory.startDigest();
        cluster.taskManagers.startDigests();
        JobClient job = submitCheck(Tables.digest(query));
        if (query.total().isEmpty()) {
            job.getJobExecutionResult().get();
        } else {
            awaitTotal(job);
        }
        return digest().toString();
    }

    private Digest digest() throws Exception {
        return DigestSinkFactory.current().plus(cluster.taskManagers.digest());
    }

    /** Flink drops open windows of processing time when the input ends, so this input does not. */
    private void awaitTotal(JobClient job) throws Exception {
        CompletableFuture<?> end = job.getJobExecutionResult();
        long seen = 0;
        long deadline = System.nanoTime() + TOTAL_PATIENCE.toNanos();
        while (seen < EventGenerator.bidsAmong(checked.count()) && System.nanoTime() < deadline) {
            if (end.isDone()) {
                end.get();
            }
            TimeUnit.MILLISECONDS.sleep(100);
            long rows = digest().rows();
            if (rows != seen) {
                seen = rows;
                deadline = System.nanoTime() + TOTAL_PATIENCE.toNanos();
            }
        }
        job.cancel().get();
        cluster.flink.requestJobResult(job.getJobID()).get();
    }

    private JobClient submit(Inputs events, String name, boolean isTimed) throws Exception {
        TableDescriptor.Builder sink =
                query.writesFiles() ? Tables.csvFiles(folder.resolve(name)) : Tables.blackhole();
        return cluster.submit(query, tables -> events.create(tables, false), sink, isTimed);
    }

    private JobClient submitCheck(TableDescriptor.Builder sink) throws Exception {
        boolean staysOpen = query.total().isPresent();
        return cluster.submit(query, tables -> checked.create(tables, staysOpen), sink, false);
    }
}
