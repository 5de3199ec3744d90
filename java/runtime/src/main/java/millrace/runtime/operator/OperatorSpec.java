package millrace.runtime.operator;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import millrace.runtime.aggregate.JvmAggregatesSpec;
import millrace.runtime.state.StateTypes;
import org.apache.flink.table.types.logical.RowType;

/** What a native operator computes, as the planner hands it to the tasks. */
public final class OperatorSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    /** One input: its type, and the fields that the operator reads. */
    public static final class Input implements Serializable {
        private static final long serialVersionUID = 1L;

        final RowType type;
        final String demand;

        public Input(RowType type, String demand) {
            this.type = type;
            this.demand = demand;
        }
    }

    /** The state that the host keeps for the operator. */
    public enum State {
        NONE,
        BUFFERED_ROWS,
        KEYED,
        KEYED_AND_WATERMARK
    }

    /** What C++'s PlanNode::Parse reads. */
    final String nodeJson;

    final List<Input> inputs;
    final List<JvmCallSpec> jvmCalls;

    /** Null unless the operator calls them. */
    final JvmAggregatesSpec jvmAggregates;

    /** Null unless the operator calls it. */
    final JvmTableFunctionSpec jvmTableFunction;

    /** The second input never holds the watermark back. */
    final boolean followsFirstWatermark;

    /** Flink's operator reports the rates of late rows, and how far its watermark lags. */
    final boolean hasWindowMetrics;

    final State state;
    final int batchSize;

    /** Null without state. */
    final StateTypes stateTypes;

    final Map<String, Number> fixedGauges;

    public OperatorSpec(
            String nodeJson,
            List<Input> inputs,
            List<JvmCallSpec> jvmCalls,
            JvmAggregatesSpec jvmAggregates,
            JvmTableFunctionSpec jvmTableFunction,
            boolean followsFirstWatermark,
            boolean hasWindowMetrics,
            State state,
            StateTypes stateTypes,
            int batchSize,
            Map<String, Number> fixedGauges) {
        this.nodeJson = nodeJson;
        this.inputs = inputs;
        this.jvmCalls = jvmCalls;
        this.jvmAggregates = jvmAggregates;
        this.jvmTableFunction = jvmTableFunction;
        this.followsFirstWatermark = followsFirstWatermark;
        this.hasWindowMetrics = hasWindowMetrics;
        this.state = state;
        this.stateTypes = stateTypes;
        this.batchSize = batchSize;
        this.fixedGauges = fixedGauges;
    }
}
