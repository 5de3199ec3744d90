package millrace.planner;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** A reference to a field of a row that is not the node's input, with its name for EXPLAIN. */
final class NamedField extends RexInputRef {
    private final String fieldName;

    NamedField(int index, RelDataType type, String fieldName) {
        super(index, type);
        this.fieldName = fieldName;
    }

    /** By their positions, the names of all fields that the expression reads. */
    static List<String> namesIn(RexNode expression, List<String> inputNames) {
        List<String> names = new ArrayList<>(inputNames);
        expression.accept(
                new RexShuttle() {
                    @Override
                    public RexNode visitInputRef(RexInputRef field) {
                        if (field instanceof NamedField) {
                            while (names.size() <= field.getIndex()) {
                                names.add("");
                            }
                            names.set(field.getIndex(), ((NamedField) field).fieldName);
                        }
                        return field;
                    }
                });
        return names;
    }
}
