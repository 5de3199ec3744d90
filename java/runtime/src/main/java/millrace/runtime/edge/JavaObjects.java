package millrace.runtime.edge;

import java.lang.reflect.Array;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.runtime.TypeJson;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;

/**
 * Takes a binary value apart into the objects that a decoder would have made. Flink's results
 * depend on which it has: it compares two binary strings, arrays or maps by their bytes.
 */
final class JavaObjects {
    private JavaObjects() {}

    static Object of(Object value, LogicalType type) {
        List<LogicalType> children = TypeJson.withoutDistinct(type).getChildren();
        if (value instanceof StringData) {
            value.toString(); // The string keeps the Java object.
        } else if (value instanceof ArrayData) {
            return new GenericArrayData(elements((ArrayData) value, children.get(0)));
        } else if (value instanceof MapData) {
            // A multiset's values are counts.
            return map(
                    elements(((MapData) value).keyArray(), children.get(0)),
                    elements(
                            ((MapData) value).valueArray(),
                            children.size() > 1 ? children.get(1) : new IntType()));
        } else if (value instanceof RowData) {
            GenericRowData row = new GenericRowData(children.size());
            for (int i = 0; i < children.size(); i++) {
                row.setField(i, of(field((RowData) value, i, children.get(i)), children.get(i)));
            }
            return row;
        }
        return value;
    }

    private static Object field(RowData row, int position, LogicalType type) {
        return row.isNullAt(position)
                ? null
                : RowData.createFieldGetter(type, position).getFieldOrNull(row);
    }

    private static Object[] elements(ArrayData array, LogicalType type) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type);
        Class<?> elementClass = LogicalTypeUtils.toInternalConversionClass(type);
        Object[] elements = (Object[]) Array.newInstance(elementClass, array.size());
        for (int i = 0; i < elements.length; i++) {
            elements[i] = array.isNullAt(i) ? null : of(getter.getElementOrNull(array, i), type);
        }
        return elements;
    }

    private static MapData map(Object[] keys, Object[] values) {
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < keys.length; i++) {
            entries.put(keys[i], values[i]);
        }
        return new GenericMapData(entries);
    }
}
