package millrace.lab.engine;

import java.util.List;
import millrace.planner.DetachedPlanner;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.flink.table.types.logical.RowType;

/**
 * What one Calc operator computes.
 *
 * @param input the row's number, and then the columns
 * @param condition null if it has none
 */
public record Calc(RowType input, List<RexNode> projection, RexNode condition) {
    public RowType output() {
        return DetachedPlanner.rowTypeOf(projection);
    }

    @Override
    public String toString() {
        return projection + (condition == null ? "" : " if " + condition);
    }

    /** Its projection at that index alone, over another row that has the fields by their names. */
    Calc pick(int index, RowType otherInput) {
        List<String> from = input.getFieldNames();
        RexShuttle move =
                new RexShuttle() {
                    @Override
                    public RexNode visitInputRef(RexInputRef field) {
                        int moved = otherInput.getFieldIndex(from.get(field.getIndex()));
                        return new RexInputRef(moved, field.getType());
                    }
                };
        return new Calc(otherInput, List.of(projection.get(index).accept(move)), null);
    }
}
