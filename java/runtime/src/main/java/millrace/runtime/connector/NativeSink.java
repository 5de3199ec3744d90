package millrace.runtime.connector;

import java.util.Optional;
import millrace.runtime.edge.SinkExchange;

/** A claimed sink. */
public interface NativeSink {
    /**
     * Changes the claimed transformation in place, so that its operator or writer takes BatchRefs
     * with all fields beside rows, and keeps neither. The planner changes its input. Must not fail.
     */
    void install();

    /**
     * Null unless the sink has a partitioner of its own before its writer. The planner wraps one
     * that it can see in a RoutedPartitioner; a Sink V2 must wrap the one that it adds later.
     */
    default SinkExchange exchange() {
        return null;
    }

    /**
     * Why the sink goes on taking rows, if it leaves only the work on its files to C++. Its input
     * then stays as it is, and EXPLAIN shows a row edge.
     */
    default Optional<String> rowEdge() {
        return Optional.empty();
    }

    /** Called before it is installed if the sink is chained to a source that swallows failures. */
    default void dropFailingRows() {}
}
