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
    private transient Path folder;
    private transient BenchCluster cluster;

    QueryTrial(Query query, Inputs checked, Inputs timed, Map<String, String> options) {
        this.query = query;
        this.checked = checked;
        this.timed = timed;
        this.options = options;
    }

    @Override
    public Outcome run(boolean mustBeNative, Path folder) {
        this.folder = folder;
        Map<String, String> all = EmbeddedFlink.parseOptions(query.option().stream().toList());
        all.putAll(options);
        cluster = new BenchCluster(mustBeNative, all, folder);
        return cluster.run(this::measure);
    }

    private Outcome measure() throws Exception {
        cluster.warmUp(run -> submit(checked, "warm-" + run, false));
        JobClient job = submit(timed, "timed", true);
        job.getJobExecutionResult().get();
        Duration cpu = cluster.meter().cpu();
        Duration wall = cluster.meter().wall();
        Checkpoints checkpoints = cluster.checkpointsOf(job);
        if (checkpoints.count() == 0) {
            return new Outcome.Failed("The timed job completed no checkpoint.");
        }
        long peakBytes = ProcessMeter.peakResidentBytes();
        return new Outcome.Measured(
                check(), timed.count(), cpu, wall, peakBytes, checkpoints, Outcome.State.UNKNOWN);
    }

    private String check() throws Exception {
        if (query.writesFiles()) {
            Path files = Files.createDirectories(folder.resolve("checked"));
            submitCheck(Tables.csvFiles(files)).getJobExecutionResult().get();
            return Digest.ofFiles(files).toString();
        }
        Digest digest = DigestSinkFactory.startDigest();
        JobClient job = submitCheck(Tables.digest(query));
        if (query.total().isEmpty()) {
            job.getJobExecutionResult().get();
            return digest.toString();
        }
        awaitTotal(job, digest);
        return digest.toString();
    }

    /** Flink drops open windows of processing time when the input ends, so this input does not. */
    private void awaitTotal(JobClient job, Digest digest) throws Exception {
        CompletableFuture<?> end = job.getJobExecutionResult();
        long seen = 0;
        long deadline = System.nanoTime() + TOTAL_PATIENCE.toNanos();
        while (seen < EventGenerator.bidsAmong(checked.count()) && System.nanoTime() < deadline) {
            if (end.isDone()) {
                end.get();
            }
            TimeUnit.MILLISECONDS.sleep(100);
            if (digest.rows() != seen) {
                seen = digest.rows();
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
