package millrace.planner;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import millrace.runtime.PrivateField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeGraph;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecCalc;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecMiniBatchAssigner;

/**
 * The nodes whose rows all go straight to conditions that cannot fail and call no user's code. A
 * row that those drop leaves no trace, so a source may leave it out where Flink's would read it.
 */
final class FilteredNodes {
    private final Set<ExecNode<?>> filtered = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<ExecNode<?>> exposed = Collections.newSetFromMap(new IdentityHashMap<>());

    FilteredNodes(ExecNodeGraph graph) {
        graph.getRootNodes().forEach(root -> visit(root, false));
    }

    boolean contains(ExecNode<?> node) {
        return !exposed.contains(node);
    }

    private void visit(ExecNode<?> node, boolean beforeFilter) {
        if ((beforeFilter ? filtered : exposed).add(node)) {
            boolean filters =
                    node instanceof StreamExecCalc
                            ? isHarmless(PrivateField.read(node, "condition", RexNode.class))
                            : beforeFilter && node instanceof StreamExecMiniBatchAssigner;
            node.getInputEdges().forEach(edge -> visit(edge.getSource(), filters));
        }
    }

    /** False for null. */
    private static boolean isHarmless(RexNode expression) {
        if (expression instanceof RexFieldAccess) {
            return isHarmless(((RexFieldAccess) expression).getReferenceExpr());
        }
        if (expression instanceof RexCall) {
            RexCall call = (RexCall) expression;
            return neverThrows(call) && call.operands.stream().allMatch(FilteredNodes::isHarmless);
        }
        return expression instanceof RexInputRef || expression instanceof RexLiteral;
    }

    private static boolean neverThrows(RexCall call) {
        List<RexNode> operands = call.operands;
        switch (call.getKind()) {
            case AND:
            case OR:
            case NOT:
            case IS_NULL:
            case IS_NOT_NULL:
            case IS_TRUE:
            case IS_NOT_TRUE:
            case IS_FALSE:
            case IS_NOT_FALSE:
                return true;
            case EQUALS:
            case NOT_EQUALS:
            case LESS_THAN:
            case LESS_THAN_OR_EQUAL:
            case GREATER_THAN:
            case GREATER_THAN_OR_EQUAL:
            case SEARCH:
                // Otherwise Flink's code may parse a text.
                return SqlTypeUtil.isAtomic(operands.get(0).getType())
                        && operands.get(0).getType().getFamily()
                                == operands.get(1).getType().getFamily();
            case LIKE:
                String pattern = literal(operands.get(1), String.class);
                return operands.size() == 2 && pattern != null && !pattern.contains("\\");
            case CAST:
                return isPrimitive(call) && isPrimitive(operands.get(0))
                        || isText(call) && isText(operands.get(0));
            case PLUS:
            case MINUS:
            case TIMES:
                return operands.stream().allMatch(FilteredNodes::isPrimitive);
            case DIVIDE:
            case MOD:
                if (!operands.stream().allMatch(FilteredNodes::isPrimitive)) {
                    return false;
                }
                BigDecimal divisor = literal(operands.get(1), BigDecimal.class);
                return divisor != null && divisor.signum() != 0;
            default:
                return false;
        }
    }

    private static boolean isPrimitive(RexNode value) {
        return SqlTypeUtil.isIntType(value.getType())
                || SqlTypeUtil.isApproximateNumeric(value.getType());
    }

    private static boolean isText(RexNode value) {
        return SqlTypeUtil.isCharacter(value.getType());
    }

    private static <T> T literal(RexNode value, Class<T> type) {
        return value instanceof RexLiteral ? ((RexLiteral) value).getValueAs(type) : null;
    }
}
