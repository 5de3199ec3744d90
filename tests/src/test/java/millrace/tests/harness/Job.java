package millrace.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import millrace.runtime.PrivateField;
import millrace.runtime.operator.NativeOperatorFactory;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Playback.Position;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.lineage.LineageGraph;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;

/** A job on the shared cluster. Closing it cancels it, if it still runs. */
public final class Job implements AutoCloseable {
    private final MiniCluster cluster;
    private final StreamGraph graph;
    private final JobClient client;
    private final CompletableFuture<?> result;

    Job(MiniCluster cluster, StreamGraph graph, JobClient client) {
        this.cluster = cluster;
        this.graph = graph;
        this.client = client;
        this.result = client.getJobExecutionResult();
    }

    /** The job that this thread has just submitted, through whichever API. */
    public static Job justSubmitted() {
        return SharedClusterExecutor.takeSubmitted();
    }

    public JobID id() {
        return client.getJobID();
    }

    public JobGraph jobGraph() {
        return graph.getJobGraph();
    }

    /** Its vertices with their IDs, names, operators and inputs. */
    public List<String> topology() {
        List<String> lines = new ArrayList<>();
        for (JobVertex vertex : jobGraph().getVerticesSortedTopologicallyFromSources()) {
            lines.add(
                    "%s x%d %s"
                            .formatted(
                                    vertex.getID(),
                                    vertex.getParallelism(),
                                    RecordCounters.withoutNodeNumbers(vertex.getName())));
            vertex.getOperatorIDs()
                    .forEach(id -> lines.add("  operator " + id.getGeneratedOperatorID()));
            vertex.getInputs()
                    .forEach(
                            edge ->
                                    lines.add(
                                            "  %s from %s"
                                                    .formatted(
                                                            edge.getShipStrategyName(),
                                                            edge.getSource()
                                                                    .getProducer()
                                                                    .getID())));
        }
        return lines;
    }

    public LineageGraph lineage() {
        return graph.getLineageGraph();
    }

    /** The names of the submitted operators that are Millrace's, whatever EXPLAIN says. */
    public List<String> nativeOperators() {
        return graph.getStreamNodes().stream()
                .filter(node -> node.getOperatorFactory() != null)
                .filter(
                        node ->
                                node.getOperatorFactory()
                                        .getClass()
                                        .getName()
                                        .startsWith("millrace."))
                .map(StreamNode::getOperatorName)
                .toList();
    }

    /** The JSON from which each of those operators is planned. */
    public Map<OperatorID, String> nativeNodes() {
        Map<Integer, byte[]> ids =
                new StreamGraphHasherV2().traverseStreamGraphAndGenerateHashes(graph);
        Map<OperatorID, String> nodes = new LinkedHashMap<>();
        for (StreamNode node : graph.getStreamNodes()) {
            if (node.getOperatorFactory() instanceof NativeOperatorFactory factory) {
                Object spec = PrivateField.read(factory, "operator", Object.class);
                nodes.put(
                        new OperatorID(ids.get(node.getId())),
                        PrivateField.read(spec, "nodeJson", String.class));
            }
        }
        return nodes;
    }

    /** Whether a {@link Playback} can hold all its input. */
    public boolean hasOnlyPlayedSources() {
        return graph.getSourceIDs().stream()
                .map(id -> graph.getStreamNode(id).getOperatorFactory())
                .allMatch(
                        factory ->
                                factory instanceof SourceOperatorFactory
                                        && sourceClass(factory).endsWith(".PlayedSource"));
    }

    /** The names of the sources that are Millrace's. DeltaSource is ours too, but reads rows. */
    public List<String> nativeSources() {
        return graph.getStreamNodes().stream()
                .filter(node -> node.getOperatorFactory() instanceof SourceOperatorFactory)
                .filter(
                        node ->
                                sourceClass(node.getOperatorFactory())
                                        .matches("millrace\\.(?!tests\\.|.*\\.DeltaSource).*"))
                .map(StreamNode::getOperatorName)
                .toList();
    }

    public Job assertRunsOn(Engine engine) throws Exception {
        if ((nativeOperators().isEmpty() && nativeSources().isEmpty()) == engine.isNative()) {
            close();
            throw new AssertionError(
                    "the job should run on " + engine + "; native are " + nativeOperators());
        }
        return this;
    }

    /** Waits for the job to succeed. */
    public void awaitEnd() throws Exception {
        Await.result(result);
    }

    /** Waits for the job to end, in whatever way. */
    public Optional<Throwable> awaitFailure() throws Exception {
        try {
            awaitEnd();
            return Optional.empty();
        } catch (ExecutionException e) {
            return Optional.of(e.getCause());
        }
    }

    /** Waits for something that has to happen while the job runs. */
    public void await(String what, Callable<Boolean> condition) throws Exception {
        Await.until(
                what,
                () -> {
                    if (result.isDone()) {
                        throw new AssertionError(
                                "the job ended before " + what, awaitFailure().orElse(null));
                    }
                    return condition.call();
                });
    }

    /** Waits until every source has emitted what the playback allows, and every task runs. */
    public void awaitHeld(Playback playback) throws Exception {
        await("the sources were held", () -> playback.held().size() == sourceCount());
        awaitRunning();
    }

    /** A checkpoint cannot start before this. */
    public void awaitRunning() throws Exception {
        await("every task ran", this::allTasksStarted);
    }

    public void awaitRunningOrEnd() throws Exception {
        Await.until("every task ran", () -> result.isDone() || allTasksStarted());
    }

    public boolean hasFinishedTask() throws Exception {
        for (AccessExecutionVertex task : executionGraph().getAllExecutionVertices()) {
            if (task.getExecutionState() == ExecutionState.FINISHED) {
                return true;
            }
        }
        return false;
    }

    /** Returns without waiting for the checkpoint. */
    public CompletableFuture<String> startCheckpoint() {
        return cluster.triggerCheckpoint(id());
    }

    /** As {@link #checkpoint}, or null if the checkpoint failed. */
    public String tryCheckpoint() throws Exception {
        return Await.result(startCheckpoint().exceptionally(failure -> null));
    }

    /** Returns the path of a completed checkpoint. Each row emitted before it has been handled. */
    public String checkpoint() throws Exception {
        return Await.result(startCheckpoint());
    }

    public String savepoint(Path directory, SavepointFormatType format) throws Exception {
        return Await.result(client.triggerSavepoint(directory.toUri().toString(), format));
    }

    /** The job emits nothing after the savepoint. */
    public String stopWithSavepoint(Path directory, SavepointFormatType format) throws Exception {
        return Await.result(client.stopWithSavepoint(false, directory.toUri().toString(), format));
    }

    /**
     * Takes a checkpoint where the playback holds the sources, lets them go on to {@code failAt},
     * fails the job, sees it restore that checkpoint, and lets it run to its end. The job needs
     * {@link Session#CHECKPOINTS_ON_REQUEST} and {@link Session#ONE_RESTART}.
     */
    public void failOver(Playback playback, double failAt) throws Exception {
        awaitHeld(playback);
        List<Position> checkpointed = playback.held();
        checkpoint();
        playback.holdAt(failAt);
        awaitHeld(playback);
        playback.failOnce();
        await("the sources were restored", () -> playback.restored().size() == sourceCount());
        assertThat(playback.restored()).containsExactlyInAnyOrderElementsOf(checkpointed);
        // Flink gives out stale statistics while a starting task reports to it.
        await("the restore was counted", () -> restoreCount() != 0);
        assertThat(restoreCount()).as("restores").isOne();
        playback.release();
    }

    @Override
    public void close() throws Exception {
        if (!result.isDone()) {
            client.cancel();
            awaitFailure();
        }
    }

    private static String sourceClass(Object sourceFactory) {
        return PrivateField.read(sourceFactory, "source", Object.class).getClass().getName();
    }

    private long restoreCount() throws Exception {
        var counts = executionGraph().getCheckpointStatsSnapshot().getCounts();
        return counts.getNumberOfRestoredCheckpoints();
    }

    public int sourceCount() {
        return graph.getSourceIDs().size();
    }

    private boolean allTasksStarted() throws Exception {
        for (AccessExecutionVertex task : executionGraph().getAllExecutionVertices()) {
            ExecutionState state = task.getExecutionState();
            if (state != ExecutionState.RUNNING && state != ExecutionState.FINISHED) {
                return false;
            }
        }
        return true;
    }

    private AccessExecutionGraph executionGraph() throws Exception {
        return Await.result(cluster.getExecutionGraph(id()));
    }
}
