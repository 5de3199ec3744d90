package millrace.runtime.edge;

import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import java.io.IOException;
import java.util.List;
import millrace.runtime.TypeJson;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Sends batches and rows over one edge. A row has Flink's own form, which starts with its length,
 * so the other end may be a stock operator's serializer. A batch starts with its negated length.
 *
 * <p>A batch that was read is valid until its thread reads the next. A task processes each record
 * before it reads another.
 */
final class EdgeSerializer extends TypeSerializer<Object> {
    private static final long serialVersionUID = 1L;

    private final RowType rowType;
    private final RowDataSerializer rows;
    private transient byte[] frame;

    EdgeSerializer(RowType rowType) {
        this.rowType = rowType;
        rows = new RowDataSerializer(rowType);
    }

    @Override
    public void serialize(Object value, DataOutputView target) throws IOException {
        if (!(value instanceof BatchRef)) {
            rows.serialize((RowData) value, target);
            return;
        }
        BatchRef batch = (BatchRef) value;
        int length = encode(batch.address(), batch.selection, batch.size());
        copyEncoded(frame(length));
        target.writeInt(-length);
        target.write(frame, 0, length);
    }

    @Override
    public Object deserialize(DataInputView source) throws IOException {
        int length = source.readInt();
        if (length >= 0) {
            byte[] bytes = new byte[length];
            source.readFully(bytes);
            return RowBytes.toRow(bytes, rowType.getFieldCount());
        }
        source.readFully(frame(-length), 0, -length);
        long batch = decode(frame, -length);
        dropHiddenNanos(rowType, UNSAFE.getLong(batch + NativeMemory.BATCH_COLUMNS));
        return new BatchRef(batch);
    }

    private byte[] frame(int length) {
        if (frame == null || frame.length < length) {
            frame = new byte[length < 1 << 20 ? 2 * length : length];
        }
        return frame;
    }

    /** On Flink's network a TIMESTAMP(3) loses the nanoseconds that it may have carried. */
    private static void dropHiddenNanos(LogicalType rowType, long columns) {
        List<LogicalType> fields = rowType.getChildren();
        for (int i = 0; i < fields.size(); i++) {
            LogicalType type = TypeJson.withoutDistinct(fields.get(i));
            long column = NativeMemory.columnAt(columns, i);
            ValueForm form = ValueForm.of(type);
            if (form == ValueForm.ROW) {
                dropHiddenNanos(type, UNSAFE.getLong(column + NativeMemory.COLUMN_FIELDS));
            } else if (form == ValueForm.TIMESTAMP
                    && TimestampData.isCompact(LogicalTypeChecks.getPrecision(type))) {
                UNSAFE.putLong(column + NativeMemory.COLUMN_NANOS, 0);
            }
        }
    }

    /** A native operator neither keeps nor changes what it is given, so a chain need not copy. */
    @Override
    public Object copy(Object from) {
        return from;
    }

    @Override
    public Object copy(Object from, Object reuse) {
        return from;
    }

    @Override
    public Object deserialize(Object reuse, DataInputView source) throws IOException {
        return deserialize(source);
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
        int length = source.readInt();
        target.writeInt(length);
        target.write(source, Math.abs(length));
    }

    @Override
    public boolean isImmutableType() {
        return false;
    }

    @Override
    public TypeSerializer<Object> duplicate() {
        return new EdgeSerializer(rowType);
    }

    @Override
    public Object createInstance() {
        return rows.createInstance();
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof EdgeSerializer && rowType.equals(((EdgeSerializer) other).rowType);
    }

    @Override
    public int hashCode() {
        return rowType.hashCode();
    }

    @Override
    public TypeSerializerSnapshot<Object> snapshotConfiguration() {
        throw new UnsupportedOperationException("Batches are never part of a state.");
    }

    /** Encodes into a buffer of this thread, and returns the length. */
    private static native int encode(long batch, long selection, int size);

    private static native void copyEncoded(byte[] into);

    private static native long decode(byte[] frame, int length);
}
