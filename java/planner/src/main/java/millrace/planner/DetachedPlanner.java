package millrace.planner;

import java.util.List;
import java.util.stream.Collectors;
import millrace.runtime.MillraceOptions;
import millrace.runtime.NativeLibrary;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.operator.OperatorSpec;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.types.logical.RowType;

/** Plans single stateless nodes as {@link Swap} does, but outside any query. */
public final class DetachedPlanner {
    /** An operator, and those of its expressions that EXPLAIN would list as the JVM's. */
    public static final class Plan {
        public final OperatorSpec spec;
        public final List<String> jvmExpressions;
        public final String inputDemand;

        /** By their names in {@link Costs}. */
        public final List<String> kernelCalls;

        private Plan(OperatorSpec spec, Stage stage) {
            this.spec = spec;
            jvmExpressions = stage.jvmExpressions();
            inputDemand = stage.inputDemand(0);
            kernelCalls =
                    stage.kernelCalls().stream().map(stage::costName).collect(Collectors.toList());
        }
    }

    private final NodeWriter writer;
    private final RexBuilder rexBuilder;
    private final int batchSize;

    public DetachedPlanner(PlannerBase planner) {
        NativeLibrary.failure().ifPresent(DetachedPlanner::refuse);
        MillraceOptions options = new MillraceOptions(planner.getTableConfig());
        writer = new NodeWriter(planner, options);
        rexBuilder = new RexBuilder(planner.getTypeFactory());
        batchSize = options.batchSize();
    }

    /** Throws where a query would fall back. */
    public Plan plan(ExecNode<?> node) {
        Stage stage = new Stage(node.getDescription(), node, null, 1, writer.describe(node));
        stage.refusal(new BuiltRows()).ifPresent(DetachedPlanner::refuse);
        OperatorSpec spec = stage.plan(BatchBuilder.EVERYTHING, batchSize, rexBuilder);
        return new Plan(spec, stage);
    }

    private static void refuse(String reason) {
        throw new TableException("It cannot run natively: " + reason);
    }

    /** Of a row with a field for each expression. */
    public static RowType rowTypeOf(List<RexNode> fields) {
        return JvmCallPlan.rowTypeOf(fields);
    }
}
