package millrace.planner;

import java.util.List;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.flink.table.types.logical.RowType;

/** Makes an expression read one row: the fields of a left row, and then those of a right one. */
final class FieldMapping extends RexShuttle {
    private final List<String> leftNames;
    private final List<String> rightNames;
    private final int shift;

    /**
     * @param shift what to add to a plain reference. A correlation variable is the left row.
     */
    FieldMapping(RowType left, RowType right, int shift) {
        leftNames = left.getFieldNames();
        rightNames = right.getFieldNames();
        this.shift = shift;
    }

    static FieldMapping of(RowType row) {
        return new FieldMapping(row, RowType.of(), 0);
    }

    @Override
    public RexNode visitInputRef(RexInputRef field) {
        return reference(field.getIndex() + shift, field);
    }

    @Override
    public RexNode visitFieldAccess(RexFieldAccess access) {
        return access.getReferenceExpr() instanceof RexCorrelVariable
                ? reference(access.getField().getIndex(), access)
                : super.visitFieldAccess(access);
    }

    private RexNode reference(int index, RexNode replaced) {
        int inRight = index - leftNames.size();
        String name = inRight < 0 ? leftNames.get(index) : rightNames.get(inRight);
        return new NamedField(index, replaced.getType(), name);
    }
}
