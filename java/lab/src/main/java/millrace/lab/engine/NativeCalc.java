package millrace.lab.engine;

import java.util.List;
import millrace.planner.DetachedPlanner;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.operator.DetachedOperator;
import org.apache.flink.table.data.RowData;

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

    public DetachedOperator newOperator() {
        return new DetachedOperator(plan.spec, NoTask.CONTEXT);
    }

    public BatchBuilder toColumns(List<RowData> rows) {
        BatchBuilder columns = DetachedOperator.newInput(plan.spec, rows.size());
        rows.forEach(columns::add);
        return columns;
    }
}
