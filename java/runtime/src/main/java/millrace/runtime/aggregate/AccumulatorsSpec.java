package millrace.runtime.aggregate;

import java.util.List;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.table.runtime.generated.GeneratedAggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedNamespaceAggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedRecordEqualiser;
import org.apache.flink.table.types.logical.RowType;

/**
 * The generated code behind C++'s Accumulators, which has the words stored, held and partial. A
 * handler is null where the operator has no use for it.
 */
public final class AccumulatorsSpec implements JvmAggregatesSpec {
    private static final long serialVersionUID = 1L;

    /** Takes rows into a stored accumulator or, in a global phase, held accumulators. */
    public GeneratedNamespaceAggsHandleFunction<Long> stored;

    /** Merges stored accumulators, where {@link #stored} does not. */
    public GeneratedNamespaceAggsHandleFunction<Long> merger;

    /** Takes rows or partial accumulators into a held one. */
    public GeneratedNamespaceAggsHandleFunction<Long> held;

    /** Merges held accumulators into an increment, and into stored DISTINCT views. */
    public GeneratedAggsHandleFunction incremental;

    /** Null unless results are compared. */
    public GeneratedRecordEqualiser equaliser;

    public int inputArity;
    public RowType storedType;
    public RowType partialType;
    public RowType resultType;
    public int rowCountField;

    /** In the order of C++'s tables. */
    public List<String> viewNames;

    public boolean viewsExpire;

    @Override
    public JvmAggregates create(RuntimeContext context) {
        return new AccumulatorCommands(this, context);
    }
}
