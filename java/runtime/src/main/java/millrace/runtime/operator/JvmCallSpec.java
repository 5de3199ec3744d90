package millrace.runtime.operator;

import java.io.Serializable;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.table.types.logical.RowType;

/** Flink's generated code for one of C++'s JvmCalls (core/host.h). */
public final class JvmCallSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    /**
     * Emits one row of results per row of arguments. If it has a condition, its first result is
     * TRUE, and it emits nothing for a row that fails the condition.
     */
    final GeneratedFunction<FlatMapFunction<RowData, RowData>> function;

    final RowType arguments;
    final RowType results;

    /** Only there for rows that a kernel gives up on, so compiled only if one comes. */
    final boolean standby;

    public JvmCallSpec(
            GeneratedFunction<FlatMapFunction<RowData, RowData>> function,
            RowType arguments,
            RowType results,
            boolean standby) {
        this.function = function;
        this.arguments = arguments;
        this.results = results;
        this.standby = standby;
    }
}
