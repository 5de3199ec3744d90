package millrace.cli.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import millrace.cli.EmbeddedFlink;
import millrace.cli.Failures;
import millrace.cli.ProcessMeter;
import millrace.cli.Verdicts;
import millrace.cli.nexmark.EventGenerator;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient.JobFinalizationBehavior;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.SupplierWithException;

/** The embedded cluster of a {@link Trial} or a {@link JobRunner}. */
final class BenchCluster {
    private static final Duration WARM_UP = Duration.ofSeconds(3);
    private static final int MAX_WARM_UPS = 3;

    final MiniCluster flink;
    final TaskManagers taskManagers;

    private final boolean mustBeNative;
    private final Configuration config = EmbeddedFlink.configuration();
    private ProcessMeter meter;
    private boolean passesBatches;

    BenchCluster(boolean mustBeNative, Map<String, String> options, Path folder) {
        this(mustBeNative, options, 0, folder);
    }

    /** With {@code processes} above zero, the tasks run in that many JVMs of their own. */
    BenchCluster(boolean mustBeNative, Map<String, String> options, int processes, Path folder) {
        this.mustBeNative = mustBeNative;
        config.setString("parallelism.default", Integer.toString(EventGenerator.READERS));
        config.setString("pipeline.object-reuse", "true");
        config.setString("table.local-time-zone", "UTC");
        config.setString("taskmanager.memory.managed.size", "4 gb");
        config.setString("execution.checkpointing.dir", "file://" + folder.resolve("checkpoints"));
        config.setString("execution.checkpointing.interval", "10 s");
        // Without a pause, the first checkpoint comes at a random time.
        config.setString("execution.checkpointing.min-pause", "10 s");
        config.setString("web.checkpoints.history", "1000");
        config.setString("metrics.reporter.state.factory.class", StateGauges.class.getName());
        config.setString("io.tmp.dirs", folder.toString());
        config.setString(Verdicts.OPTION, folder.resolve("verdicts").toString());
        options.forEach(config::setString);
        taskManagers = new TaskManagers(processes, config, folder);
        flink = taskManagers.cluster;
    }

    /** Runs the cluster for as long as the jobs take. */
    Outcome run(SupplierWithException<Outcome, Exception> jobs) {
        try (taskManagers) {
            taskManagers.start();
            return jobs.get();
        } catch (NotNative e) {
            return new Outcome.FellBack(e.getMessage());
        } catch (Exception e) {
            return new Outcome.Failed(Failures.describe(e));
        }
    }

    /** By time, since the JIT needs about as long on either engine, however fast the rows pass. */
    void warmUp(FunctionWithException<Integer, JobClient, Exception> submitRun) throws Exception {
        Duration running = Duration.ZERO;
        for (int run = 0; run < MAX_WARM_UPS && running.compareTo(WARM_UP) < 0; run++) {
            running =
                    running.plusMillis(
                            submitRun.apply(run).getJobExecutionResult().get().getNetRuntime());
        }
    }

    /**
     * @param inputs creates the tables that the query reads
     * @param timed whether to start the {@link #meter}
     */
    JobClient submit(
            Query query,
            Consumer<TableEnvironment> inputs,
            TableDescriptor.Builder sink,
            boolean timed)
            throws Exception {
        Verdicts verdicts = Verdicts.from(Path.of(config.getString(Verdicts.OPTION, "")));
        TableEnvironment tables = newTables(timed);
        inputs.accept(tables);
        List<String> key = query.primaryKey();
        tables.createTable("results", sink.schema(Tables.sinkSchema(tables, query, key)).build());
        JobClient job = tables.executeSql(query.insert()).getJobClient().orElseThrow();
        Verdicts.Verdict verdict = verdicts.latest();
        if (mustBeNative && !verdict.isNative()) {
            throw new NotNative(verdict.reason());
        }
        return job;
    }

    /** Its jobs run on this cluster. If timed, each starts the {@link #meter}. */
    TableEnvironment newTables(boolean timed) {
        return StreamTableEnvironment.create(
                new OnCluster(timed),
                EnvironmentSettings.newInstance()
                        .withConfiguration(new Configuration(config))
                        .build());
    }

    /** Of the last timed job. */
    ProcessMeter meter() {
        return meter;
    }

    /** Whether any edge of the last job is Millrace's. */
    boolean passesBatches() {
        return passesBatches;
    }

    Checkpoints checkpointsOf(JobClient ended) throws Exception {
        return Checkpoints.of(
                flink.getArchivedExecutionGraph(ended.getJobID())
                        .get()
                        .getCheckpointStatsSnapshot());
    }

    /** Submits to the running cluster. It is called after planning, so the meter starts here. */
    private final class OnCluster extends StreamExecutionEnvironment {
        private final boolean timed;

        OnCluster(boolean timed) {
            super(new Configuration(BenchCluster.this.config));
            this.timed = timed;
        }

        @Override
        public JobClient executeAsync(StreamGraph graph) throws Exception {
            passesBatches =
                    graph.getStreamNodes().stream()
                            .flatMap(node -> Stream.of(node.getTypeSerializersIn()))
                            .anyMatch(edge -> edge.getClass().getName().startsWith("millrace."));
            JobGraph job = graph.getJobGraph();
            if (timed) {
                taskManagers.startMeters();
                meter = ProcessMeter.startWhenQuiet();
            }
            flink.submitJob(job).get();
            return new MiniClusterJobClient(
                    job.getJobID(), flink, getUserClassloader(), JobFinalizationBehavior.NOTHING);
        }
    }

    private static final class NotNative extends Exception {
        NotNative(String reason) {
            super(reason);
        }
    }
}
