package millrace.delta.adapter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import millrace.delta.table.Column;
import millrace.delta.table.FileShape;
import millrace.delta.table.Micros;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;

/** Hands rows to parquet-java, in the schema of {@link ParquetSchemas}. */
final class RowWriteSupport extends WriteSupport<RowData> {
    private final FileShape shape;

    private RecordConsumer out;
    private Consumer<Object> fields;

    RowWriteSupport(FileShape shape) {
        this.shape = shape;
    }

    @Override
    public WriteContext init(ParquetConfiguration configuration) {
        return new WriteContext(ParquetSchemas.of(shape), Map.of());
    }

    @Override
    @SuppressWarnings("deprecation") // But still abstract.
    public WriteContext init(Configuration configuration) {
        return init((ParquetConfiguration) null);
    }

    @Override
    public void prepareForWrite(RecordConsumer consumer) {
        out = consumer;
        fields = fields(shape.columns, shape.stored);
    }

    @Override
    public void write(RowData row) {
        out.startMessage();
        fields.accept(row);
        out.endMessage();
    }

    private Consumer<Object> fields(List<Column> columns, int[] stored) {
        List<Consumer<RowData>> writers = new ArrayList<>();
        for (int field : stored) {
            Column column = columns.get(field);
            RowData.FieldGetter getter = RowData.createFieldGetter(column.type.copy(true), field);
            Consumer<Object> writer = field(column, writers.size());
            writers.add(row -> writer.accept(getter.getFieldOrNull(row)));
        }
        return row -> writers.forEach(writer -> writer.accept((RowData) row));
    }

    private Consumer<Object> field(Column column, int index) {
        Consumer<Object> writer = value(column);
        return value -> {
            if (value == null) {
                column.requireNullable();
                return;
            }
            out.startField(column.physicalName, index);
            writer.accept(value);
            out.endField(column.physicalName, index);
        };
    }

    private Consumer<Object> value(Column column) {
        switch (column.type.getTypeRoot()) {
            case BOOLEAN:
                return value -> out.addBoolean((Boolean) value);
            case TINYINT:
            case SMALLINT:
            case INTEGER:
            case DATE:
                return value -> out.addInteger(((Number) value).intValue());
            case BIGINT:
                return value -> out.addLong((Long) value);
            case FLOAT:
                return value -> out.addFloat((Float) value);
            case DOUBLE:
                return value -> out.addDouble((Double) value);
            case DECIMAL:
                return decimal(LogicalTypeChecks.getPrecision(column.type));
            case CHAR:
            case VARCHAR:
                return value -> addBytes(((StringData) value).toBytes());
            case BINARY:
            case VARBINARY:
                return value -> addBytes((byte[]) value);
            case ARRAY:
                Consumer<ArrayData[]> elements = entries("list", column.children);
                return value -> elements.accept(new ArrayData[] {(ArrayData) value});
            case MAP:
                Consumer<ArrayData[]> pairs = entries("key_value", column.children);
                return value -> {
                    MapData map = (MapData) value;
                    pairs.accept(new ArrayData[] {map.keyArray(), map.valueArray()});
                };
            case ROW:
                Consumer<Object> children =
                        fields(
                                column.children,
                                IntStream.range(0, column.children.size()).toArray());
                return value -> {
                    out.startGroup();
                    children.accept(value);
                    out.endGroup();
                };
            default:
                return value -> out.addLong(Micros.of((TimestampData) value));
        }
    }

    /** Takes an array for each part of the entries. */
    private Consumer<ArrayData[]> entries(String name, List<Column> parts) {
        List<ArrayData.ElementGetter> getters = new ArrayList<>();
        List<Consumer<Object>> writers = new ArrayList<>();
        for (Column part : parts) {
            getters.add(ArrayData.createElementGetter(part.type.copy(true)));
            writers.add(field(part, writers.size()));
        }
        return arrays -> {
            out.startGroup();
            if (arrays[0].size() > 0) {
                out.startField(name, 0);
                for (int entry = 0; entry < arrays[0].size(); entry++) {
                    out.startGroup();
                    for (int i = 0; i < arrays.length; i++) {
                        writers.get(i).accept(getters.get(i).getElementOrNull(arrays[i], entry));
                    }
                    out.endGroup();
                }
                out.endField(name, 0);
            }
            out.endGroup();
        };
    }

    private Consumer<Object> decimal(int digits) {
        if (digits <= ParquetSchemas.DIGITS_OF_INT) {
            return value -> out.addInteger((int) ((DecimalData) value).toUnscaledLong());
        }
        if (digits <= ParquetSchemas.DIGITS_OF_LONG) {
            return value -> out.addLong(((DecimalData) value).toUnscaledLong());
        }
        byte[] padded = new byte[ParquetSchemas.decimalBytes(digits)];
        return value -> {
            byte[] bytes = ((DecimalData) value).toUnscaledBytes();
            int padding = padded.length - bytes.length;
            Arrays.fill(padded, 0, padding, (byte) (bytes[0] >> 7));
            System.arraycopy(bytes, 0, padded, padding, bytes.length);
            addBytes(padded);
        };
    }

    private void addBytes(byte[] bytes) {
        out.addBinary(Binary.fromReusedByteArray(bytes));
    }
}
