package millrace.paimon.adapter;

import java.util.List;
import java.util.Optional;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.MultisetType;
import org.apache.paimon.types.RowType;

/** Walks Paimon's types. */
final class Types {
    private Types() {}

    /** A row's fields, an element, or a key and a value. */
    static List<DataType> children(DataType type) {
        switch (type.getTypeRoot()) {
            case ROW:
                return ((RowType) type).getFieldTypes();
            case ARRAY:
                return List.of(((ArrayType) type).getElementType());
            case MULTISET:
                return List.of(((MultisetType) type).getElementType());
            case MAP:
                return List.of(((MapType) type).getKeyType(), ((MapType) type).getValueType());
            default:
                return List.of();
        }
    }

    /** Flink takes some for bytes or arrays, and so the codec cannot tell that they are more. */
    static Optional<String> refusal(DataType type) {
        switch (type.getTypeRoot()) {
            case BLOB:
            case GEOGRAPHY:
            case GEOMETRY:
            case VARIANT:
            case VECTOR:
                return Optional.of("a column has the type " + type.getTypeRoot());
            default:
                return children(type).stream().flatMap(c -> refusal(c).stream()).findFirst();
        }
    }
}
