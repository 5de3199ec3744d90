package millrace.delta.adapter;

import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getScale;

import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.MapValue;
import java.util.Arrays;
import java.util.List;
import millrace.delta.table.Column;
import millrace.delta.table.Micros;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.runtime.typeutils.MapDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;

/** Takes a column's values from Kernel's vectors, in Flink's internal classes. For one thread. */
interface VectorGetter {
    Object get(ColumnVector vector, int row);

    static VectorGetter[] of(List<Column> columns) {
        VectorGetter[] getters = new VectorGetter[columns.size()];
        for (int i = 0; i < getters.length; i++) {
            Column column = columns.get(i);
            VectorGetter present = ofPresent(column);
            getters[i] =
                    (vector, row) ->
                            vector.isNullAt(row)
                                    ? column.checkRead(null)
                                    : present.get(vector, row);
        }
        return getters;
    }

    private static VectorGetter ofPresent(Column column) {
        LogicalType type = column.type;
        VectorGetter[] children = of(column.children);
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return ColumnVector::getBoolean;
            case TINYINT:
                return ColumnVector::getByte;
            case SMALLINT:
                return ColumnVector::getShort;
            case INTEGER:
            case DATE:
                return ColumnVector::getInt;
            case BIGINT:
                return ColumnVector::getLong;
            case FLOAT:
                return ColumnVector::getFloat;
            case DOUBLE:
                return ColumnVector::getDouble;
            case DECIMAL:
                int digits = getPrecision(type);
                int scale = getScale(type);
                return (vector, row) ->
                        DecimalData.fromBigDecimal(vector.getDecimal(row), digits, scale);
            case CHAR:
            case VARCHAR:
                return (vector, row) -> StringData.fromBytes(vector.getBinary(row));
            case BINARY:
            case VARBINARY:
                return ColumnVector::getBinary;
            case ARRAY:
                return (vector, row) -> array(vector.getArray(row).getElements(), children[0]);
            case MAP:
                MapDataSerializer binary =
                        (MapDataSerializer) InternalSerializers.<MapData>create(type);
                return (vector, row) -> binary.toBinaryMap(map(vector.getMap(row), children));
            case ROW:
                return (vector, row) -> {
                    GenericRowData fields = new GenericRowData(children.length);
                    for (int field = 0; field < children.length; field++) {
                        ColumnVector child = vector.getChild(column.children.get(field).position);
                        fields.setField(field, children[field].get(child, row));
                    }
                    return fields;
                };
            default:
                int precision = getPrecision(type);
                return (vector, row) -> Micros.toTimestamp(vector.getLong(row), precision);
        }
    }

    private static ArrayData array(ColumnVector vector, VectorGetter element) {
        Object[] values = new Object[vector.getSize()];
        Arrays.setAll(values, row -> element.get(vector, row));
        return new GenericArrayData(values);
    }

    /** Unlike a GenericMapData, it keeps the entries in their order. */
    private static MapData map(MapValue map, VectorGetter[] parts) {
        return new MapData() {
            @Override
            public int size() {
                return map.getSize();
            }

            @Override
            public ArrayData keyArray() {
                return array(map.getKeys(), parts[0]);
            }

            @Override
            public ArrayData valueArray() {
                return array(map.getValues(), parts[1]);
            }
        };
    }
}
