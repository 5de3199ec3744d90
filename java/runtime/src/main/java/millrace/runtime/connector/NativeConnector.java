package millrace.runtime.connector;

import millrace.runtime.lines.FlinkLine;

/**
 * Moves the data path of one kind of table into C++. The planner finds implementations with a
 * ServiceLoader, and skips one whose classes do not link because Flink's connector is absent. What
 * no connector claims costs a row edge. Claiming changes nothing: the query may still fall back.
 */
public interface NativeConnector {
    /** Flink 1.20 has other releases of the connectors, which an implementation must know. */
    default boolean fitsRunningFlink() {
        return !FlinkLine.V1_20.isRunning();
    }

    /** The boundary's transformation is the one that Flink made for the table's scan. */
    default Claim<NativeSource> claimSource(TableBoundary source) {
        return Claim.notMine();
    }

    /**
     * Whether Flink's source catches what its chained operators throw for a row, and goes on. It
     * matters also if the source is not claimed.
     */
    default boolean swallowsFailures(TableBoundary source) {
        return false;
    }

    /**
     * The boundary's transformation is the first that the sink itself added, after the planner's
     * operators and its exchange by primary key: a OneInputTransformation, or the
     * SinkTransformation of a Sink V2. Its input may be the sink's own PartitionTransformation, and
     * then a claim needs a {@link NativeSink#exchange}.
     */
    default Claim<NativeSink> claimSink(TableBoundary sink) {
        return Claim.notMine();
    }
}
