package millrace.files;

import millrace.runtime.PrivateField;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/** Puts right the counters to which Flink adds one for each record of a source. */
final class SourceCounters {
    private final Counter rowsIn;
    private final Counter rowsOut;
    private final Counter taskRowsOut;

    SourceCounters(SourceReaderContext context) {
        rowsIn = context.metricGroup().getIOMetricGroup().getNumRecordsInCounter();
        rowsOut = context.metricGroup().getIOMetricGroup().getNumRecordsOutCounter();
        // The context is an inner class of the source's operator.
        AbstractStreamOperator<?> operator =
                PrivateField.read(context, "this$0", AbstractStreamOperator.class);
        boolean endsChain =
                !operator.getOperatorConfig()
                        .getOperatorNonChainedOutputs(operator.getUserCodeClassloader())
                        .isEmpty();
        taskRowsOut =
                endsChain
                        ? operator.getContainingTask()
                                .getEnvironment()
                                .getMetricGroup()
                                .getIOMetricGroup()
                                .getNumRecordsOutCounter()
                        : new SimpleCounter();
    }

    /** The reader has counted a record that is not emitted. */
    void dropRecord() {
        rowsIn.dec();
    }

    /** A record that is emitted stands for this many rows. */
    void emitBatch(int size) {
        rowsIn.inc(size - 1);
        rowsOut.inc(size - 1);
        taskRowsOut.inc(size - 1);
    }
}
