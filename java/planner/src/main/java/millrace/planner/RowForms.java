package millrace.planner;

import java.util.List;
import java.util.stream.IntStream;
import millrace.runtime.PrivateField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecCalc;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecMiniBatchAssigner;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecWatermarkAssigner;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Whether stock Flink would hold a node's rows as objects, or as the bytes that it sends. */
final class RowForms {
    private RowForms() {}

    /**
     * True for the rows of a projection or a source, if operators are chained and those between
     * only pass rows on. False where they are binary, or may be.
     */
    static boolean receivesObjects(ExecNode<?> node) {
        ExecNode<?> input = node.getInputEdges().get(0).getSource();
        if (input.getInputEdges().isEmpty()) {
            return !(QueryGraph.transformationOf(input) instanceof PartitionTransformation);
        }
        if (input instanceof StreamExecCalc) {
            return !onlyFilters(input) || receivesObjects(input);
        }
        return (input instanceof StreamExecWatermarkAssigner
                        || input instanceof StreamExecMiniBatchAssigner)
                && receivesObjects(input);
    }

    /** Whether the rows within those rows are objects too: a source made them, and no call. */
    static boolean nestsObjects(ExecNode<?> node) {
        ExecNode<?> input = node.getInputEdges().get(0).getSource();
        if (!receivesObjects(node) || (input instanceof StreamExecCalc && buildsValues(input))) {
            return false;
        }
        return input.getInputEdges().isEmpty() || nestsObjects(input);
    }

    private static boolean buildsValues(ExecNode<?> calc) {
        List<?> projection = PrivateField.read(calc, "projection", List.class);
        List<LogicalType> types = calc.getOutputType().getChildren();
        return IntStream.range(0, projection.size())
                .anyMatch(
                        i ->
                                projection.get(i) instanceof RexCall
                                        && !types.get(i).getChildren().isEmpty());
    }

    private static boolean onlyFilters(ExecNode<?> calc) {
        List<?> projection = PrivateField.read(calc, "projection", List.class);
        RowType input = (RowType) calc.getInputEdges().get(0).getOutputType();
        return projection.size() == input.getFieldCount()
                && IntStream.range(0, projection.size())
                        .allMatch(i -> isField(projection.get(i), i));
    }

    private static boolean isField(Object expression, int index) {
        return expression instanceof RexInputRef && ((RexInputRef) expression).getIndex() == index;
    }
}
