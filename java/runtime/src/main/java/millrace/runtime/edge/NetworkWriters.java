package millrace.runtime.edge;

import java.util.Arrays;
import java.util.Optional;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.streaming.api.graph.NonChainedOutput;

/** Finds a task's writer for an edge that leaves its chain. The writer knows the channels. */
public final class NetworkWriters {
    private NetworkWriters() {}

    public static Optional<ResultPartitionWriter> of(NonChainedOutput edge, Environment task) {
        return Arrays.stream(task.getAllWriters())
                .filter(writer -> writes(writer, edge))
                .findFirst();
    }

    private static boolean writes(ResultPartitionWriter writer, NonChainedOutput edge) {
        return writer.getPartitionId()
                .getPartitionId()
                .getIntermediateDataSetID()
                .equals(edge.getDataSetId());
    }
}
