package millrace.runtime.aggregate;

import java.util.List;
import millrace.runtime.PrivateField;
import org.apache.flink.api.common.functions.Function;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.table.runtime.operators.aggregate.GroupAggFunction;
import org.apache.flink.table.runtime.operators.aggregate.GroupTableAggFunction;
import org.apache.flink.table.types.logical.LogicalType;

/** The code that Flink generated for a GroupAggregate's functions, and what running it takes. */
public final class JvmGroupAggregateSpec implements JvmAggregatesSpec {
    private static final long serialVersionUID = 1L;

    final GroupStep step;
    final LogicalType[] accumulatorTypes;
    final boolean viewsExpire;

    final int inputArity;
    final List<LogicalType> resultTypes;

    /** In the order of C++'s tables. The accumulators come first. */
    final List<String> stateNames;

    /**
     * @param stock one that {@link #takes} accepts
     */
    public JvmGroupAggregateSpec(
            Function stock,
            int inputArity,
            List<LogicalType> resultTypes,
            List<String> stateNames) {
        if (stock instanceof GroupAggFunction) {
            AggregateStep aggregate = new AggregateStep((GroupAggFunction) stock);
            step = aggregate;
            viewsExpire = aggregate.hasTtl;
        } else {
            step = new TableAggregateStep((GroupTableAggFunction) stock);
            viewsExpire = PrivateField.read(stock, "stateRetentionTime", Long.class) > 0;
        }
        accumulatorTypes = PrivateField.read(stock, "accTypes", LogicalType[].class);
        this.inputArity = inputArity;
        this.resultTypes = List.copyOf(resultTypes);
        this.stateNames = List.copyOf(stateNames);
    }

    public static boolean takes(Function stock) {
        return stock instanceof GroupAggFunction || stock instanceof GroupTableAggFunction;
    }

    @Override
    public JvmAggregates create(RuntimeContext context) {
        return new JvmGroupAggregate(this, context);
    }
}
