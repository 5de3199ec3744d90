package millrace.delta.adapter;

import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getScale;

import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import millrace.delta.table.Column;
import millrace.delta.table.TableLayout;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.UnresolvedIdentifier;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.UnresolvedUserDefinedType;

/** Between Delta's types and Flink's. */
final class KernelTypes {
    private static final Map<DataType, org.apache.flink.table.types.DataType> SIMPLE =
            Map.ofEntries(
                    Map.entry(BooleanType.BOOLEAN, DataTypes.BOOLEAN()),
                    Map.entry(ByteType.BYTE, DataTypes.TINYINT()),
                    Map.entry(ShortType.SHORT, DataTypes.SMALLINT()),
                    Map.entry(IntegerType.INTEGER, DataTypes.INT()),
                    Map.entry(LongType.LONG, DataTypes.BIGINT()),
                    Map.entry(FloatType.FLOAT, DataTypes.FLOAT()),
                    Map.entry(DoubleType.DOUBLE, DataTypes.DOUBLE()),
                    Map.entry(DateType.DATE, DataTypes.DATE()),
                    Map.entry(BinaryType.BINARY, DataTypes.BYTES()),
                    Map.entry(TimestampNTZType.TIMESTAMP_NTZ, DataTypes.TIMESTAMP(6)),
                    Map.entry(TimestampType.TIMESTAMP, DataTypes.TIMESTAMP_LTZ(6)));

    private KernelTypes() {}

    static StructType struct(RowType type) {
        List<StructField> fields = new ArrayList<>();
        for (RowType.RowField field : type.getFields()) {
            FieldMetadata.Builder metadata = FieldMetadata.builder();
            field.getDescription().ifPresent(text -> metadata.putString("comment", text));
            LogicalType its = field.getType();
            fields.add(
                    new StructField(
                            field.getName(), toDelta(its), its.isNullable(), metadata.build()));
        }
        return new StructType(fields);
    }

    static DataType toDelta(LogicalType type) {
        List<LogicalType> children = type.getChildren();
        switch (type.getTypeRoot()) {
            case CHAR:
            case VARCHAR:
                return StringType.STRING;
            case BINARY:
                return BinaryType.BINARY;
            case DECIMAL:
                return new DecimalType(getPrecision(type), getScale(type));
            case ARRAY:
                return new ArrayType(toDelta(children.get(0)), children.get(0).isNullable());
            case MAP:
                LogicalType value = children.get(1);
                return new MapType(toDelta(children.get(0)), toDelta(value), value.isNullable());
            case ROW:
                return struct((RowType) type);
            default:
                return SIMPLE.entrySet().stream()
                        .filter(pair -> type.is(pair.getValue().getLogicalType().getTypeRoot()))
                        .findAny()
                        .orElseThrow()
                        .getKey();
        }
    }

    static List<Column> columns(TableLayout layout) {
        boolean isMapped = !layout.columnMapping.equals("none");
        return fields(schema(layout), isMapped, layout.partitionColumns);
    }

    /**
     * What Kernel's Parquet reader is to look for, with a field for each column. Texts are read as
     * bytes, which saves decoding them and keeps them as they are.
     */
    static StructType physicalSchema(TableLayout layout) {
        StructType schema = schema(layout);
        Map<String, String> mode =
                Map.of(ColumnMapping.COLUMN_MAPPING_MODE_KEY, layout.columnMapping);
        return (StructType)
                withBytesForTexts(
                        ColumnMapping.convertToPhysicalSchema(
                                schema, schema, ColumnMapping.getColumnMappingMode(mode)));
    }

    private static DataType withBytesForTexts(DataType type) {
        if (type instanceof StructType) {
            List<StructField> fields = new ArrayList<>();
            for (StructField field : ((StructType) type).fields()) {
                fields.add(field.withDataType(withBytesForTexts(field.getDataType())));
            }
            return new StructType(fields);
        }
        if (type instanceof ArrayType) {
            return new ArrayType(withBytesForTexts(((ArrayType) type).getElementType()), true);
        }
        if (type instanceof MapType) {
            MapType map = (MapType) type;
            return new MapType(
                    withBytesForTexts(map.getKeyType()),
                    withBytesForTexts(map.getValueType()),
                    true);
        }
        return type instanceof StringType ? BinaryType.BINARY : type;
    }

    private static StructType schema(TableLayout layout) {
        return DataTypeJsonSerDe.deserializeStructType(layout.schema);
    }

    private static List<Column> fields(StructType type, boolean isMapped, List<String> partitions) {
        List<Column> columns = new ArrayList<>();
        for (StructField field : type.fields()) {
            List<Column> children = children(field.getDataType(), isMapped);
            columns.add(
                    new Column(
                            field.getName(),
                            isMapped ? ColumnMapping.getPhysicalName(field) : field.getName(),
                            isMapped ? ColumnMapping.getColumnId(field) : null,
                            columns.size(),
                            IntStream.range(0, partitions.size())
                                    .filter(
                                            i ->
                                                    partitions
                                                            .get(i)
                                                            .equalsIgnoreCase(field.getName()))
                                    .findAny()
                                    .orElse(-1),
                            !field.isNullable(),
                            toFlink(field.getDataType(), children),
                            children));
        }
        return columns;
    }

    private static List<Column> children(DataType type, boolean isMapped) {
        if (type instanceof StructType) {
            return fields((StructType) type, isMapped, List.of());
        }
        if (type instanceof ArrayType) {
            return List.of(part(((ArrayType) type).getElementField(), 0, isMapped));
        }
        if (type instanceof MapType) {
            MapType map = (MapType) type;
            return List.of(
                    part(map.getKeyField(), 0, isMapped), part(map.getValueField(), 1, isMapped));
        }
        return List.of();
    }

    private static Column part(StructField field, int position, boolean isMapped) {
        List<Column> children = children(field.getDataType(), isMapped);
        LogicalType type = toFlink(field.getDataType(), children);
        String name = field.getName();
        return new Column(name, name, null, position, -1, !field.isNullable(), type, children);
    }

    private static LogicalType toFlink(DataType type, List<Column> children) {
        if (type instanceof StructType) {
            return Column.rowType(children).copy(true);
        }
        if (type instanceof ArrayType) {
            return new org.apache.flink.table.types.logical.ArrayType(children.get(0).type);
        }
        if (type instanceof MapType) {
            return new org.apache.flink.table.types.logical.MapType(
                    children.get(0).type, children.get(1).type);
        }
        if (type instanceof DecimalType) {
            DecimalType decimal = (DecimalType) type;
            return DataTypes.DECIMAL(decimal.getPrecision(), decimal.getScale()).getLogicalType();
        }
        if (type instanceof StringType) {
            return DataTypes.STRING().getLogicalType();
        }
        return SIMPLE.containsKey(type)
                ? SIMPLE.get(type).getLogicalType()
                : new UnresolvedUserDefinedType(UnresolvedIdentifier.of(type.toString()));
    }
}
