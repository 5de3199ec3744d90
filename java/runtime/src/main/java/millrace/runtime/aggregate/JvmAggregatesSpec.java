package millrace.runtime.aggregate;

import java.io.Serializable;
import java.util.List;
import millrace.runtime.PrivateField;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.table.runtime.generated.GeneratedAggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedRecordEqualiser;
import org.apache.flink.table.runtime.operators.aggregate.GroupAggFunction;
import org.apache.flink.table.runtime.operators.aggregate.RecordCounter;
import org.apache.flink.table.types.logical.LogicalType;

/** The code that Flink generated for a GroupAggregate's functions, and what running it takes. */
public final class JvmAggregatesSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Added to a map view's name, it names the state that holds the value of the NULL key. */
    public static final String NULL_KEY_SUFFIX = "_null_state";

    final GeneratedAggsHandleFunction handler;
    final GeneratedRecordEqualiser equaliser;
    final LogicalType[] accumulatorTypes;
    final RecordCounter counter;
    final boolean emitsUpdateBefore;
    final StateTtlConfig ttl;

    final int inputArity;
    final List<LogicalType> resultTypes;

    /** In the order of C++'s tables. The accumulators come first. */
    final List<String> stateNames;

    public JvmAggregatesSpec(
            GroupAggFunction stock,
            int inputArity,
            List<LogicalType> resultTypes,
            List<String> stateNames) {
        handler = PrivateField.read(stock, "genAggsHandler", GeneratedAggsHandleFunction.class);
        equaliser = PrivateField.read(stock, "genRecordEqualiser", GeneratedRecordEqualiser.class);
        accumulatorTypes = PrivateField.read(stock, "accTypes", LogicalType[].class);
        counter = PrivateField.read(stock, "recordCounter", RecordCounter.class);
        emitsUpdateBefore = PrivateField.read(stock, "generateUpdateBefore", Boolean.class);
        ttl = PrivateField.read(stock, "ttlConfig", StateTtlConfig.class);
        this.inputArity = inputArity;
        this.resultTypes = List.copyOf(resultTypes);
        this.stateNames = List.copyOf(stateNames);
    }
}
