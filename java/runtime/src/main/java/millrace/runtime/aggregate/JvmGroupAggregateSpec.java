package millrace.runtime.aggregate;

import java.util.List;
import millrace.runtime.PrivateField;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.table.runtime.generated.GeneratedAggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedRecordEqualiser;
import org.apache.flink.table.runtime.operators.aggregate.GroupAggFunction;
import org.apache.flink.table.runtime.operators.aggregate.RecordCounter;
import org.apache.flink.table.types.logical.LogicalType;

/** The code that Flink generated for a GroupAggregate's functions, and what running it takes. */
public final class JvmGroupAggregateSpec implements JvmAggregatesSpec {
    private static final long serialVersionUID = 1L;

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

    public JvmGroupAggregateSpec(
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

    @Override
    public JvmAggregates create(RuntimeContext context) {
        return new JvmGroupAggregate(this, context);
    }
}
