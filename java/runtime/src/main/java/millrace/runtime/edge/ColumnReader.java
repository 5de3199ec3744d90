package millrace.runtime.edge;

import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import millrace.runtime.TypeJson;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryArrayData;
import org.apache.flink.table.data.binary.BinaryMapData;
import org.apache.flink.table.data.binary.BinarySection;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.variant.BinaryVariant;

/** Reads a native column. Every object that it returns is a copy on the heap, safe to keep. */
final class ColumnReader {
    private final LogicalType type;
    private final ValueForm form;
    private final int width;
    private final ColumnReader[] fields;
    private final boolean restoresJavaObjects;

    private long values;
    private long nulls;
    private long nanos;
    private boolean javaObjects;

    ColumnReader(LogicalType declared, boolean restoresJavaObjects) {
        type = TypeJson.withoutDistinct(declared);
        form = ValueForm.of(type);
        width = form.width;
        fields = form == ValueForm.ROW ? forFields(type, restoresJavaObjects) : null;
        this.restoresJavaObjects = restoresJavaObjects;
    }

    static ColumnReader[] forFields(LogicalType rowType, boolean restoresJavaObjects) {
        return rowType.getChildren().stream()
                .map(field -> new ColumnReader(field, restoresJavaObjects))
                .toArray(ColumnReader[]::new);
    }

    static void pointTo(ColumnReader[] readers, long columns) {
        for (int i = 0; i < readers.length; i++) {
            readers[i].pointTo(NativeMemory.columnAt(columns, i));
        }
    }

    static GenericRowData copyRow(ColumnReader[] readers, int row) {
        GenericRowData copy = new GenericRowData(readers.length);
        for (int i = 0; i < readers.length; i++) {
            copy.setField(i, readers[i].get(row));
        }
        return copy;
    }

    void pointTo(long column) {
        values = UNSAFE.getLong(column + NativeMemory.COLUMN_VALUES);
        nulls = UNSAFE.getLong(column + NativeMemory.COLUMN_NULLS);
        nanos = UNSAFE.getLong(column + NativeMemory.COLUMN_NANOS);
        javaObjects =
                restoresJavaObjects
                        && UNSAFE.getByte(column + NativeMemory.COLUMN_JAVA_OBJECTS) != 0;
        if (fields != null) {
            pointTo(fields, UNSAFE.getLong(column + NativeMemory.COLUMN_FIELDS));
        }
    }

    boolean isNull(int row) {
        return nulls != 0 && UNSAFE.getByte(nulls + row) != 0;
    }

    /** The address of a value that the caller takes to be {@code bytes} wide. */
    long address(int row, int bytes) {
        if (bytes != width) {
            throw new ClassCastException("A field of type " + type + " was read as another type.");
        }
        return values + (long) row * bytes;
    }

    /** The value as RowData's internal class for the type, or null. */
    Object get(int row) {
        if (isNull(row)) {
            return null;
        }
        long address = values + (long) row * width;
        switch (form) {
            case BOOLEAN:
                return UNSAFE.getByte(address) != 0;
            case BYTE:
                return UNSAFE.getByte(address);
            case SHORT:
                return UNSAFE.getShort(address);
            case INT:
                return UNSAFE.getInt(address);
            case LONG:
                return UNSAFE.getLong(address);
            case FLOAT:
                return UNSAFE.getFloat(address);
            case DOUBLE:
                return UNSAFE.getDouble(address);
            case COMPACT_DECIMAL:
            case WIDE_DECIMAL:
                return decimal(address, (DecimalType) type);
            case TIMESTAMP:
                return TimestampData.fromEpochMillis(
                        UNSAFE.getLong(address), nanos == 0 ? 0 : UNSAFE.getInt(nanos + 4L * row));
            case STRING:
                return represent(StringData.fromBytes(bytes(address)));
            case BINARY:
                return bytes(address);
            case ARRAY:
                return represent(wrap(new BinaryArrayData(), bytes(address)));
            case MAP:
                return represent(wrap(new BinaryMapData(), bytes(address)));
            case RAW:
                return RawValueData.fromBytes(bytes(address));
            case VARIANT:
                return variant(bytes(address));
            case ROW:
                return copyRow(fields, row);
            default:
                return null;
        }
    }

    private DecimalData decimal(long address, DecimalType decimal) {
        long low = UNSAFE.getLong(address);
        if (form == ValueForm.COMPACT_DECIMAL) {
            return DecimalData.fromUnscaledLong(low, decimal.getPrecision(), decimal.getScale());
        }
        long high = UNSAFE.getLong(address + 8);
        BigDecimal value;
        if (high == low >> 63) {
            value = BigDecimal.valueOf(low, decimal.getScale());
        } else {
            byte[] bigEndian = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
            value = new BigDecimal(new BigInteger(bigEndian), decimal.getScale());
        }
        return DecimalData.fromBigDecimal(value, decimal.getPrecision(), decimal.getScale());
    }

    private Object represent(Object binary) {
        return javaObjects ? JavaObjects.of(binary, type) : binary;
    }

    private static byte[] bytes(long view) {
        return NativeMemory.read(
                UNSAFE.getLong(view + NativeMemory.VIEW_DATA),
                Math.toIntExact(UNSAFE.getLong(view + NativeMemory.VIEW_SIZE)));
    }

    private static BinarySection wrap(BinarySection section, byte[] bytes) {
        section.pointTo(MemorySegmentFactory.wrap(bytes), 0, bytes.length);
        return section;
    }

    /** The length of the metadata, the metadata, the value. */
    private static Object variant(byte[] bytes) {
        int valueStart = Integer.BYTES + ByteBuffer.wrap(bytes).getInt();
        return new BinaryVariant(
                Arrays.copyOfRange(bytes, valueStart, bytes.length),
                Arrays.copyOfRange(bytes, Integer.BYTES, valueStart));
    }
}
