package millrace.runtime.operator;

import java.io.Serializable;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.table.types.logical.RowType;

/** Flink's generated code for calling a user's table function, or a connector's lookup. */
public final class JvmTableFunctionSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The method that a Correlate's code has for the end of input. It takes a Collector. */
    public static final String FINISH = "finish";

    final GeneratedFunction<FlatMapFunction<RowData, RowData>> function;
    final RowType arguments;
    final RowType rows;

    /** Which fields of the rows are read. */
    final String demand;

    public JvmTableFunctionSpec(
            GeneratedFunction<FlatMapFunction<RowData, RowData>> function,
            RowType arguments,
            RowType rows,
            String demand) {
        this.function = function;
        this.arguments = arguments;
        this.rows = rows;
        this.demand = demand;
    }
}
