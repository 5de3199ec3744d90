package millrace.fluss.adapter;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimeType;
import org.apache.fluss.flink.utils.FlinkConversions;
import org.apache.fluss.types.DataType;
import org.apache.fluss.types.DataTypeChecks;

/** Fluss's types as Flink's. Its own conversion drops a TIME's precision, and so Arrow's unit. */
final class StoredTypes {
    private StoredTypes() {}

    static RowType of(org.apache.fluss.types.RowType row) {
        return (RowType) convert(row);
    }

    private static LogicalType convert(DataType type) {
        LogicalType[] parts =
                type.getChildren().stream().map(StoredTypes::convert).toArray(LogicalType[]::new);
        switch (type.getTypeRoot()) {
            case TIME_WITHOUT_TIME_ZONE:
                return new TimeType(type.isNullable(), DataTypeChecks.getPrecision(type));
            case ARRAY:
                return new ArrayType(type.isNullable(), parts[0]);
            case MAP:
                return new MapType(type.isNullable(), parts[0], parts[1]);
            case ROW:
                return RowType.of(type.isNullable(), parts);
            default:
                return FlinkConversions.toFlinkType(type).getLogicalType();
        }
    }
}
