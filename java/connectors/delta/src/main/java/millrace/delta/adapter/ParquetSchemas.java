package millrace.delta.adapter;

import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getScale;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import millrace.delta.table.Column;
import millrace.delta.table.FileShape;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/**
 * The schema of our data files, by rows and by batches. Kernel's own writer cannot serve: it
 * refuses arrays and maps under column mapping.
 */
final class ParquetSchemas {
    static final int DIGITS_OF_INT = 9;
    static final int DIGITS_OF_LONG = 18;

    private ParquetSchemas() {}

    static MessageType of(FileShape shape) {
        List<Type> fields = new ArrayList<>();
        Arrays.stream(shape.stored).forEach(field -> fields.add(of(shape.columns.get(field))));
        return new MessageType("table", fields);
    }

    /** The fewest that hold every decimal of so many digits. */
    static int decimalBytes(int digits) {
        return BigInteger.TEN.pow(digits).bitLength() / Byte.SIZE + 1;
    }

    private static Type of(Column column) {
        Type.Repetition repetition =
                column.required ? Type.Repetition.REQUIRED : Type.Repetition.OPTIONAL;
        Type[] children = column.children.stream().map(ParquetSchemas::of).toArray(Type[]::new);
        Types.Builder<?, ? extends Type> builder;
        switch (column.type.getTypeRoot()) {
            case ARRAY:
                builder =
                        Types.buildGroup(repetition)
                                .as(LogicalTypeAnnotation.listType())
                                .addField(Types.repeatedGroup().addFields(children).named("list"));
                break;
            case MAP:
                builder =
                        Types.buildGroup(repetition)
                                .as(LogicalTypeAnnotation.mapType())
                                .addField(
                                        Types.repeatedGroup()
                                                .addFields(children)
                                                .named("key_value"));
                break;
            case ROW:
                builder = Types.buildGroup(repetition).addFields(children);
                break;
            default:
                builder = primitive(column.type, repetition);
        }
        Type type = builder.named(column.physicalName);
        return column.id == null ? type : type.withId(column.id);
    }

    private static Types.PrimitiveBuilder<PrimitiveType> primitive(
            LogicalType type, Type.Repetition repetition) {
        Types.PrimitiveBuilder<PrimitiveType> builder = Types.primitive(storage(type), repetition);
        switch (type.getTypeRoot()) {
            case TINYINT:
                return builder.as(LogicalTypeAnnotation.intType(Byte.SIZE, true));
            case SMALLINT:
                return builder.as(LogicalTypeAnnotation.intType(Short.SIZE, true));
            case DATE:
                return builder.as(LogicalTypeAnnotation.dateType());
            case CHAR:
            case VARCHAR:
                return builder.as(LogicalTypeAnnotation.stringType());
            case DECIMAL:
                int digits = getPrecision(type);
                return builder.as(LogicalTypeAnnotation.decimalType(getScale(type), digits))
                        .length(digits > DIGITS_OF_LONG ? decimalBytes(digits) : 0);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return builder.as(
                        LogicalTypeAnnotation.timestampType(
                                type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE),
                                LogicalTypeAnnotation.TimeUnit.MICROS));
            default:
                return builder;
        }
    }

    private static PrimitiveTypeName storage(LogicalType type) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return PrimitiveTypeName.BOOLEAN;
            case TINYINT:
            case SMALLINT:
            case INTEGER:
            case DATE:
                return PrimitiveTypeName.INT32;
            case BIGINT:
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return PrimitiveTypeName.INT64;
            case FLOAT:
                return PrimitiveTypeName.FLOAT;
            case DOUBLE:
                return PrimitiveTypeName.DOUBLE;
            case DECIMAL:
                if (getPrecision(type) <= DIGITS_OF_INT) {
                    return PrimitiveTypeName.INT32;
                }
                return getPrecision(type) <= DIGITS_OF_LONG
                        ? PrimitiveTypeName.INT64
                        : PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
            default:
                return PrimitiveTypeName.BINARY;
        }
    }
}
