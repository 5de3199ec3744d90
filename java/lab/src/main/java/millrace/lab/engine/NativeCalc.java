package millrace.lab.engine;

import java.io.IOException;
import java.util.List;
import millrace.planner.DetachedPlanner;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.operator.DetachedOperator;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.InstantiationUtil;

/** The operator that Millrace plans for a Calc. */
public final class NativeCalc {
    private final DetachedPlanner.Plan plan;

    NativeCalc(DetachedPlanner.Plan plan) {
        this.plan = plan;
    }

    /** What has no kernel. */
    public List<String> jvmExpressions() {
        return plan.jvmExpressions;
    }

    /** By their names in {@link millrace.planner.Costs}, each after those of its operands. */
    public List<String> kernelCalls() {
        return plan.kernelCalls;
    }

    public String inputDemand() {
        return plan.inputDemand;
    }

    /** From a copy of the plan, as a task's is: a function can be opened only once. */
    public DetachedOperator newOperator() throws IOException, ClassNotFoundException {
        return new DetachedOperator(
                InstantiationUtil.clone(plan.spec, NoTask.LOADER), NoTask.CONTEXT);
    }

    public BatchBuilder toColumns(List<RowData> rows) {
        BatchBuilder columns = DetachedOperator.newInput(plan.spec, rows.size());
        rows.forEach(columns::add);
        return columns;
    }
}
