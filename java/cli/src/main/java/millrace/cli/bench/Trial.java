package millrace.cli.bench;

import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import millrace.cli.EmbeddedFlink;
import millrace.cli.Failures;
import millrace.cli.Verdicts;
import millrace.cli.nexmark.EventGenerator;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient.JobFinalizationBehavior;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.util.InstantiationUtil;

/**
 * One query on one input, in a JVM of its own whose class path decides the engine. A short job
 * warms the JVM up, the same job is timed on all events, and a last one digests the result.
 */
public final class Trial {
    static final String TASK_FILE = "task";
    static final String OUTCOME_FILE = "outcome";

    /** How long a total may stand still, several windows long, before it counts as final. */
    private static final Duration TOTAL_PATIENCE = Duration.ofSeconds(60);

    private static final Duration WARM_UP = Duration.ofSeconds(3);
    private static final int MAX_WARM_UPS = 3;

    record Task(
            String query,
            boolean mustBeNative,
            Tables.Events checked,
            Tables.Events timed,
            Map<String, String> options)
            implements Serializable {}

    private enum Purpose {
        WARM_UP,
        TIMING,
        CHECK
    }

    private final Task task;
    private final Query query;
    private final Path folder;
    private final Configuration config;
    private MiniCluster cluster;
    private ProcessMeter meter;

    Trial(Task task, Path folder) {
        this.task = task;
        this.query = Query.named(task.query());
        this.folder = folder;
        config = EmbeddedFlink.configuration();
        config.setString("parallelism.default", Integer.toString(EventGenerator.READERS));
        config.setString("pipeline.object-reuse", "true");
        config.setString("state.backend.type", "hashmap");
        config.setString("table.local-time-zone", "UTC");
        config.setString("taskmanager.memory.managed.size", "4 gb");
        config.setString("execution.checkpointing.dir", "file://" + folder.resolve("checkpoints"));
        config.setString("execution.checkpointing.interval", "10 s");
        // Without a pause, the first checkpoint comes at a random time.
        config.setString("execution.checkpointing.min-pause", "10 s");
        config.setString("web.checkpoints.history", "1000");
        config.setString("io.tmp.dirs", folder.toString());
        config.setString(Verdicts.OPTION, folder.resolve("verdicts").toString());
        task.options().forEach(config::setString);
    }

    /** Takes a folder with a task file, and leaves an outcome file in it. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        byte[] bytes = Files.readAllBytes(folder.resolve(TASK_FILE));
        Task task = InstantiationUtil.deserializeObject(bytes, Trial.class.getClassLoader());
        Outcome outcome = new Trial(task, folder).run();
        Files.write(folder.resolve(OUTCOME_FILE), InstantiationUtil.serializeObject(outcome));
        System.exit(0);
    }

    Outcome run() {
        try (MiniCluster started = startCluster()) {
            cluster = started;
            warmUp();
            return time();
        } catch (NotNative e) {
            return new Outcome.FellBack(e.getMessage());
        } catch (Exception e) {
            return new Outcome.Failed(Failures.describe(e));
        }
    }

    private MiniCluster startCluster() throws Exception {
        MiniCluster started =
                new MiniCluster(
                        new MiniClusterConfiguration.Builder()
                                .setConfiguration(config)
                                .setNumSlotsPerTaskManager(
                                        Integer.parseInt(
                                                config.getString("parallelism.default", "")))
                                .build());
        started.start();
        return started;
    }

    private String check() throws Exception {
        if (query.writesFiles()) {
            Path files = Files.createDirectories(folder.resolve("checked"));
            submit(task.checked(), Tables.csvFiles(files), Purpose.CHECK)
                    .getJobExecutionResult()
                    .get();
            return Digest.ofFiles(files).toString();
        }
        Digest digest = DigestSinkFactory.startDigest();
        JobClient job = submit(task.checked(), Tables.digest(query), Purpose.CHECK);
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
        while (seen < EventGenerator.bidsAmong(task.checked().count())
                && System.nanoTime() < deadline) {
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
        cluster.requestJobResult(job.getJobID()).get();
    }

    /** By time, since the JIT needs about as long on either engine, however fast the rows pass. */
    private void warmUp() throws Exception {
        Duration running = Duration.ZERO;
        for (int run = 0; run < MAX_WARM_UPS && running.compareTo(WARM_UP) < 0; run++) {
            JobClient job = submit(task.checked(), timedSink("warm-" + run), Purpose.WARM_UP);
            running = running.plusMillis(job.getJobExecutionResult().get().getNetRuntime());
        }
    }

    private TableDescriptor.Builder timedSink(String name) {
        return query.writesFiles() ? Tables.csvFiles(folder.resolve(name)) : Tables.blackhole();
    }

    private Outcome time() throws Exception {
        JobClient job = submit(task.timed(), timedSink("timed"), Purpose.TIMING);
        job.getJobExecutionResult().get();
        Duration cpu = meter.cpu();
        Duration wall = meter.wall();
        CheckpointStatsSnapshot checkpoints =
                cluster.getArchivedExecutionGraph(job.getJobID())
                        .get()
                        .getCheckpointStatsSnapshot();
        if (checkpoints == null || checkpoints.getCounts().getNumberOfCompletedCheckpoints() == 0) {
            return new Outcome.Failed("The timed job completed no checkpoint.");
        }
        long largest = checkpoints.getSummaryStats().getStateSizeStats().getMaximum();
        long peakBytes = ProcessMeter.peakResidentBytes();
        return new Outcome.Measured(check(), cpu, wall, peakBytes, largest);
    }

    private JobClient submit(Tables.Events events, TableDescriptor.Builder sink, Purpose purpose)
            throws Exception {
        Verdicts verdicts = Verdicts.from(Path.of(config.getString(Verdicts.OPTION, "")));
        TableEnvironment tables =
                StreamTableEnvironment.create(
                        new OnCluster(purpose == Purpose.TIMING),
                        EnvironmentSettings.newInstance().withConfiguration(config).build());
        Tables.createInputs(tables, events, purpose == Purpose.CHECK && query.total().isPresent());
        tables.createTable("results", sink.schema(Tables.sinkSchema(tables, query)).build());
        JobClient job =
                tables.executeSql("INSERT INTO results\n" + query.sql())
                        .getJobClient()
                        .orElseThrow();
        Verdicts.Verdict verdict = verdicts.latest();
        if (task.mustBeNative() && !verdict.isNative()) {
            throw new NotNative(verdict.reason());
        }
        return job;
    }

    /** Submits to the running cluster. It is called after planning, so the meter starts here. */
    private final class OnCluster extends StreamExecutionEnvironment {
        private final boolean timed;

        OnCluster(boolean timed) {
            super(new Configuration(Trial.this.config));
            this.timed = timed;
        }

        @Override
        public JobClient executeAsync(StreamGraph graph) throws Exception {
            JobGraph job = graph.getJobGraph();
            if (timed) {
                meter = ProcessMeter.startWhenQuiet();
            }
            cluster.submitJob(job).get();
            return new MiniClusterJobClient(
                    job.getJobID(), cluster, getUserClassloader(), JobFinalizationBehavior.NOTHING);
        }
    }

    private static final class NotNative extends Exception {
        NotNative(String reason) {
            super(reason);
        }
    }
}
