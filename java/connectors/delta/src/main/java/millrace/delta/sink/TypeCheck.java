package millrace.delta.sink;

import millrace.delta.table.DeltaException;
import millrace.delta.table.Micros;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Refuses, while a job is planned, what a Delta table cannot hold. */
final class TypeCheck {
    private TypeCheck() {}

    static void check(WriteOptions options) {
        for (RowType.RowField field : options.type.getFields()) {
            String name = field.getName();
            check(field.getType(), name);
            if (!field.getType().getChildren().isEmpty()
                    && (options.primaryKey.contains(name)
                            || options.partitionColumns.contains(name))) {
                throw new DeltaException(
                        "The column %s is nested, so it cannot be in the primary key or partition a"
                                + " Delta table.",
                        name);
            }
        }
    }

    private static void check(LogicalType type, String column) {
        if (!isWritable(type)) {
            throw new DeltaException(
                    "Delta has no type for %s, which the column %s has.%s",
                    type,
                    column,
                    type.is(LogicalTypeFamily.TIMESTAMP) ? " Its timestamps have 6 digits." : "");
        }
        type.getChildren().forEach(child -> check(child, column));
    }

    private static boolean isWritable(LogicalType type) {
        switch (type.getTypeRoot()) {
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return LogicalTypeChecks.getPrecision(type) <= Micros.PRECISION;
            case ROW:
                return !type.getChildren().isEmpty();
            case BOOLEAN:
            case DATE:
            case ARRAY:
            case MAP:
                return true;
            default:
                return type.isAnyOf(
                        LogicalTypeFamily.NUMERIC,
                        LogicalTypeFamily.CHARACTER_STRING,
                        LogicalTypeFamily.BINARY_STRING);
        }
    }
}
