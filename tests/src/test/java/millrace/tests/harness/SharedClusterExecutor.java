package millrace.tests.harness;

import java.util.concurrent.CompletableFuture;
import millrace.runtime.lines.ByName;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.JobSubmissionResult;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.client.deployment.executors.PipelineExecutorUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient.JobFinalizationBehavior;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** The execution target that submits to a {@link Cluster}, and shows tests the graph. */
public final class SharedClusterExecutor implements PipelineExecutorFactory, PipelineExecutor {
    static final String TARGET = "shared-test-cluster";

    private static final ThreadLocal<Job> SUBMITTED = new ThreadLocal<>();

    /** The job that this thread submitted last. */
    static Job takeSubmitted() {
        Job job = SUBMITTED.get();
        SUBMITTED.remove();
        if (job == null) {
            throw new AssertionError("no job was submitted");
        }
        return job;
    }

    @Override
    public String getName() {
        return TARGET;
    }

    @Override
    public boolean isCompatibleWith(Configuration configuration) {
        return TARGET.equals(configuration.get(DeploymentOptions.TARGET));
    }

    @Override
    public PipelineExecutor getExecutor(Configuration configuration) {
        return this;
    }

    @Override
    public CompletableFuture<JobClient> execute(
            Pipeline pipeline, Configuration configuration, ClassLoader loader) throws Exception {
        MiniCluster cluster = Cluster.of(configuration);
        StreamGraph graph = (StreamGraph) pipeline;
        JobID id = submit(cluster, graph, configuration, loader).get().getJobID();
        Await.until(
                "the job to be set up",
                () -> cluster.getJobStatus(id).get() != JobStatus.INITIALIZING);
        JobClient client =
                new MiniClusterJobClient(id, cluster, loader, JobFinalizationBehavior.NOTHING);
        SUBMITTED.set(new Job(cluster, graph, client));
        return CompletableFuture.completedFuture(client);
    }

    @SuppressWarnings("unchecked")
    private static CompletableFuture<JobSubmissionResult> submit(
            MiniCluster cluster, StreamGraph graph, Configuration options, ClassLoader loader)
            throws Exception {
        Object plan =
                FlinkLine.V1_20.isRunning()
                        ? ByName.callStatic(
                                PipelineExecutorUtils.class, "getJobGraph", graph, options, loader)
                        : PipelineExecutorUtils.getStreamGraph(graph, options);
        return (CompletableFuture<JobSubmissionResult>) ByName.call(cluster, "submitJob", plan);
    }
}
