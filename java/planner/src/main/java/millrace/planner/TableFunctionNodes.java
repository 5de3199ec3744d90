package millrace.planner;

import java.util.Map;
import java.util.Optional;
import millrace.runtime.PrivateField;
import millrace.runtime.operator.JvmTableFunctionSpec;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeContext;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecCorrelate;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecLookupJoin;

/**
 * Table functions and lookups, as plan/table_function_planners.cc reads them. Flink's own JSON
 * would not do: it fails on functions and tables that have no name in a catalog.
 */
final class TableFunctionNodes implements NodeFamily {
    @Override
    public Optional<Object> rewrite(ExecNode<?> node, FlinkTypeFactory types) {
        Map<String, Object> json;
        if (node instanceof StreamExecCorrelate) {
            json = new Correlation(node).members();
        } else if (node instanceof StreamExecLookupJoin) {
            json = new Lookup((StreamExecLookupJoin) node).members(types);
        } else {
            return Optional.empty();
        }
        json.put(
                "type",
                PrivateField.read(node, "context", ExecNodeContext.class).getTypeAsString());
        json.put("outputType", node.getOutputType());
        json.put("joinType", PrivateField.read(node, "joinType", Enum.class).name());
        return Optional.of(json);
    }

    @Override
    public void addStates(Stage stage, FlinkTypeFactory types, StockStates states) {
        if (stage.owner instanceof StreamExecLookupJoin) {
            new Lookup((StreamExecLookupJoin) stage.owner).addStates(states);
        }
    }

    /**
     * The function that the stage calls in the JVM, if the fields `demand` of its rows are read.
     */
    static JvmTableFunctionSpec functionOf(Stage stage, String demand) {
        return stage.owner instanceof StreamExecLookupJoin
                ? new Lookup((StreamExecLookupJoin) stage.owner).function(demand)
                : new Correlation(stage.owner).function(stage.node, demand);
    }
}
