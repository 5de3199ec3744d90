package millrace.runtime.edge;

import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import millrace.runtime.TypeJson;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryFormat;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.runtime.typeutils.ArrayDataSerializer;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.runtime.typeutils.MapDataSerializer;
import org.apache.flink.table.runtime.typeutils.RawValueDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.variant.BinaryVariant;

/**
 * Copies one field of rows into a column of a {@link BatchBuilder}. The column starts out all NULL.
 * One class for all types, since a class per type would cost a virtual call per value.
 */
final class ColumnWriter {
    private final int position;
    private final ValueForm form;
    private final int width;
    private final int arity;
    private final ColumnWriter[] fields;
    private final BatchBuilder builder;
    private final long column;
    private final long values;
    private final long nulls;
    private final long nanos;

    private int precision;
    private int scale;
    private TypeSerializer<?> serializer;

    private ColumnWriter(int position, LogicalType type, long column, BatchBuilder builder) {
        this.position = position;
        this.column = column;
        this.builder = builder;
        form = ValueForm.of(type);
        width = form.width;
        arity = type.getChildren().size();
        values = UNSAFE.getLong(column + NativeMemory.COLUMN_VALUES);
        nulls = UNSAFE.getLong(column + NativeMemory.COLUMN_NULLS);
        nanos = UNSAFE.getLong(column + NativeMemory.COLUMN_NANOS);
        long children = UNSAFE.getLong(column + NativeMemory.COLUMN_FIELDS);
        fields = form == ValueForm.ROW ? forFields(type, children, builder) : null;
        if (form == ValueForm.TIMESTAMP) {
            precision = LogicalTypeChecks.getPrecision(type);
        } else if (form == ValueForm.COMPACT_DECIMAL || form == ValueForm.WIDE_DECIMAL) {
            precision = LogicalTypeChecks.getPrecision(type);
            scale = LogicalTypeChecks.getScale(type);
        } else if (form == ValueForm.ARRAY || form == ValueForm.MAP || form == ValueForm.RAW) {
            serializer = InternalSerializers.create(type);
        }
    }

    /** Writers for the fields that are demanded: the builder gives only those a place for NULLs. */
    static ColumnWriter[] forFields(LogicalType rowType, long columns, BatchBuilder builder) {
        List<ColumnWriter> writers = new ArrayList<>();
        List<LogicalType> types = rowType.getChildren();
        for (int i = 0; i < types.size(); i++) {
            long column = NativeMemory.columnAt(columns, i);
            if (UNSAFE.getLong(column + NativeMemory.COLUMN_NULLS) != 0) {
                LogicalType type = TypeJson.withoutDistinct(types.get(i));
                writers.add(new ColumnWriter(i, type, column, builder));
            }
        }
        return writers.toArray(new ColumnWriter[0]);
    }

    static void writeFields(ColumnWriter[] writers, RowData from, int row) {
        for (ColumnWriter writer : writers) {
            if (!from.isNullAt(writer.position)) {
                writer.write(from, row);
            }
        }
    }

    private void write(RowData from, int row) {
        long address = values + (long) row * width;
        if (form == ValueForm.LONG) {
            UNSAFE.putLong(address, from.getLong(position));
        } else if (form == ValueForm.STRING) {
            writeString((BinaryStringData) from.getString(position), address);
        } else if (form == ValueForm.INT) {
            UNSAFE.putInt(address, from.getInt(position));
        } else if (form == ValueForm.TIMESTAMP) {
            TimestampData time = from.getTimestamp(position, precision);
            UNSAFE.putLong(address, time.getMillisecond());
            UNSAFE.putInt(nanos + 4L * row, time.getNanoOfMillisecond());
        } else if (form == ValueForm.ROW) {
            writeFields(fields, from.getRow(position, arity), row);
        } else if (form == ValueForm.NONE) {
            return;
        } else {
            writeOther(from, address);
        }
        UNSAFE.putByte(nulls + row, (byte) 0);
    }

    /** Apart from the common types, so that those stay small enough to be inlined. */
    private void writeOther(RowData from, long address) {
        switch (form) {
            case BOOLEAN:
                UNSAFE.putByte(address, (byte) (from.getBoolean(position) ? 1 : 0));
                break;
            case BYTE:
                UNSAFE.putByte(address, from.getByte(position));
                break;
            case SHORT:
                UNSAFE.putShort(address, from.getShort(position));
                break;
            case FLOAT:
                UNSAFE.putFloat(address, from.getFloat(position));
                break;
            case DOUBLE:
                UNSAFE.putDouble(address, from.getDouble(position));
                break;
            case COMPACT_DECIMAL:
            case WIDE_DECIMAL:
                writeDecimal(from.getDecimal(position, precision, scale), address);
                break;
            case BINARY:
                writeBytes(from.getBinary(position), address);
                break;
            case ARRAY:
                ArrayData array = from.getArray(position);
                noteBinaryIf(array instanceof BinaryFormat);
                writeBinary(((ArrayDataSerializer) serializer).toBinaryArray(array), address);
                break;
            case MAP:
                MapData map = from.getMap(position);
                noteBinaryIf(map instanceof BinaryFormat);
                writeBinary(((MapDataSerializer) serializer).toBinaryMap(map), address);
                break;
            case RAW:
                writeRaw(from.getRawValue(position), address);
                break;
            case VARIANT:
                writeVariant((BinaryVariant) from.getVariant(position), address);
                break;
            default:
                throw new IllegalStateException("No writer for " + form);
        }
    }

    /** As in a binary row, the digits are kept even if the value's scale is not its type's. */
    private void writeDecimal(DecimalData value, long address) {
        if (form == ValueForm.COMPACT_DECIMAL) {
            UNSAFE.putLong(address, value.toUnscaledLong());
            return;
        }
        BigInteger unscaled = value.toBigDecimal().unscaledValue();
        UNSAFE.putLong(address, unscaled.longValue());
        UNSAFE.putLong(address + 8, unscaled.shiftRight(64).longValue());
    }

    private void noteBinaryIf(boolean binary) {
        if (binary) {
            UNSAFE.putByte(column + NativeMemory.COLUMN_JAVA_OBJECTS, (byte) 0);
        }
    }

    private void writeString(BinaryStringData string, long address) {
        noteBinaryIf(string.getJavaObject() == null);
        string.ensureMaterialized();
        writeBinary(string.getBinarySection(), address);
    }

    @SuppressWarnings("unchecked")
    private void writeRaw(RawValueData<Object> value, long address) {
        RawValueDataSerializer<Object> raws = (RawValueDataSerializer<Object>) serializer;
        writeBytes(value.toBytes(raws.getInnerSerializer()), address);
    }

    private void writeVariant(BinaryVariant variant, long address) {
        byte[] metadata = variant.getMetadata();
        byte[] value = variant.getValue();
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + metadata.length + value.length);
        writeBytes(bytes.putInt(metadata.length).put(metadata).put(value).array(), address);
    }

    private void writeBinary(BinaryFormat value, long address) {
        MemorySegment[] segments = value.getSegments();
        int offset = value.getOffset();
        int size = value.getSizeInBytes();
        if (segments.length == 1 && !segments[0].isOffHeap()) {
            writeBytes(segments[0].getArray(), offset, size, address);
        } else {
            writeBytes(BinarySegmentUtils.copyToBytes(segments, offset, size), address);
        }
    }

    private void writeBytes(byte[] bytes, long address) {
        writeBytes(bytes, 0, bytes.length, address);
    }

    private void writeBytes(byte[] bytes, int offset, int size, long address) {
        long copy = builder.allocate(size);
        NativeMemory.write(bytes, offset, size, copy);
        UNSAFE.putLong(address + NativeMemory.VIEW_SIZE, size);
        UNSAFE.putLong(address + NativeMemory.VIEW_DATA, copy);
    }
}
