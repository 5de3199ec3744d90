package millrace.lab.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.ArrayDataSerializer;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.runtime.typeutils.MapDataSerializer;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * Copies values into the form of their column. A string remembers having been decoded, and then
 * compares differently, so no two runs may share one.
 */
public final class Forms {
    private Forms() {}

    /** The row's number, and then its values. */
    public static RowData row(int number, Object[] values, List<Column> columns) {
        GenericRowData row = new GenericRowData(1 + values.length);
        row.setField(0, number);
        for (int i = 0; i < values.length; i++) {
            LogicalType type = columns.get(i).type();
            row.setField(
                    1 + i,
                    columns.get(i).binary() ? binary(values[i], type) : objects(values[i], type));
        }
        return row;
    }

    public static Object objects(Object value, LogicalType type) {
        if (value instanceof StringData text) {
            return StringData.fromString(new String(text.toBytes(), UTF_8));
        }
        if (value instanceof byte[] bytes) {
            return bytes.clone();
        }
        if (value == null || !Parts.isNested(type)) {
            return value;
        }
        List<Object> parts = Parts.of(value, type);
        for (int i = 0; i < parts.size(); i++) {
            parts.set(i, objects(parts.get(i), Parts.typeAt(type, i)));
        }
        return Parts.assemble(parts, type);
    }

    public static Object binary(Object value, LogicalType type) {
        if (value instanceof StringData text) {
            return StringData.fromBytes(text.toBytes().clone());
        }
        if (value == null || !Parts.isNested(type)) {
            return objects(value, type);
        }
        Object serializer = InternalSerializers.create(type);
        if (value instanceof ArrayData array) {
            return ((ArrayDataSerializer) serializer).toBinaryArray(array).copy();
        }
        if (value instanceof MapData map) {
            return ((MapDataSerializer) serializer).toBinaryMap(map).copy();
        }
        // As a field of a binary row, which is how one comes from the network or from state.
        return new RowDataSerializer(type)
                .toBinaryRow(GenericRowData.of(value))
                .getRow(0, type.getChildren().size());
    }
}
