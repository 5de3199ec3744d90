package millrace.lab.data;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;

/** A nested value as a list: an array's elements, a row's fields, or keys and values by turns. */
public final class Parts {
    private Parts() {}

    public static boolean isNested(LogicalType type) {
        return Types.isCollection(type)
                || type.isAnyOf(LogicalTypeRoot.ROW, LogicalTypeRoot.STRUCTURED_TYPE);
    }

    public static LogicalType typeAt(LogicalType type, int index) {
        return switch (type.getTypeRoot()) {
            case ARRAY -> type.getChildren().get(0);
            case MAP, MULTISET ->
                    index % 2 == 0 ? type.getChildren().get(0) : Types.valueType(type);
            default -> type.getChildren().get(index);
        };
    }

    public static List<Object> of(Object value, LogicalType type) {
        List<Object> parts = new ArrayList<>();
        if (value instanceof ArrayData array) {
            for (int i = 0; i < array.size(); i++) {
                parts.add(element(array, i, typeAt(type, 0)));
            }
        } else if (value instanceof MapData map) {
            ArrayData keys = map.keyArray();
            ArrayData values = map.valueArray();
            for (int i = 0; i < map.size(); i++) {
                parts.add(element(keys, i, typeAt(type, 0)));
                parts.add(element(values, i, typeAt(type, 1)));
            }
        } else {
            RowData row = (RowData) value;
            for (LogicalType field : type.getChildren()) {
                int i = parts.size();
                parts.add(
                        row.isNullAt(i)
                                ? null
                                : RowData.createFieldGetter(field, i).getFieldOrNull(row));
            }
        }
        return parts;
    }

    /** Gives the objects that a decoder would make. */
    public static Object assemble(List<Object> parts, LogicalType type) {
        if (type.is(LogicalTypeRoot.ARRAY)) {
            Class<?> element = LogicalTypeUtils.toInternalConversionClass(typeAt(type, 0));
            return new GenericArrayData(parts.toArray((Object[]) Array.newInstance(element, 0)));
        }
        if (!Types.isCollection(type)) {
            return GenericRowData.of(parts.toArray());
        }
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < parts.size(); i += 2) {
            entries.put(parts.get(i), parts.get(i + 1));
        }
        return new GenericMapData(entries);
    }

    private static Object element(ArrayData array, int index, LogicalType type) {
        return array.isNullAt(index)
                ? null
                : ArrayData.createElementGetter(type).getElementOrNull(array, index);
    }
}
