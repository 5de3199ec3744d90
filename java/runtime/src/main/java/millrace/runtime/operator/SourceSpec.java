package millrace.runtime.operator;

import java.io.Serializable;
import millrace.runtime.NativeLibrary;
import org.apache.flink.table.types.logical.RowType;

/** What a native source emits, and to whom, as the planner hands it to the tasks. */
public final class SourceSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The watermark that the planner pushed into the source. */
    public static final class Watermarks implements Serializable {
        private static final long serialVersionUID = 1L;

        /** A Calc that gives each row's watermark; null if only Flink's code can. */
        final OperatorSpec calc;

        final boolean onEvent;

        public Watermarks(OperatorSpec calc, boolean onEvent) {
            this.calc = calc;
            this.onEvent = onEvent;
        }
    }

    final OutputSpec output;

    /** Null if the source makes none. */
    final Watermarks watermarks;

    final String buildId = NativeLibrary.buildId();

    private final String demand;
    private final int batchSize;

    public SourceSpec(OutputSpec output, Watermarks watermarks, String demand, int batchSize) {
        this.output = output;
        this.watermarks = watermarks;
        this.demand = demand;
        this.batchSize = batchSize;
    }

    public RowType type() {
        return output.type;
    }

    /** The fields that the query and the watermark read, as C++'s Demand::FromJson reads it. */
    public String demand() {
        return demand;
    }

    public int batchSize() {
        return batchSize;
    }
}
