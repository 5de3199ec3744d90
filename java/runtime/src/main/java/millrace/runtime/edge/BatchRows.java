package millrace.runtime.edge;

import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.variant.Variant;

/** The rows of a batch, between {@link #pointTo} and {@link #release}. Absent fields are NULL. */
public final class BatchRows {
    private static final RowKind[] KINDS = RowKind.values();

    private final ColumnReader[] columns;
    private final ColumnReader timestamps = new ColumnReader(new BigIntType(), false);
    private final View view = new View();

    private long kinds;
    private boolean hasTimestamps;

    public BatchRows(RowType type) {
        this(type, false);
    }

    /**
     * @param forExpressions whether values must compare as they would in Flink's own operators,
     *     which costs decoding them
     */
    public BatchRows(RowType type, boolean forExpressions) {
        columns = ColumnReader.forFields(type, forExpressions);
    }

    public void pointTo(BatchRef batch) {
        long address = batch.address();
        ColumnReader.pointTo(columns, UNSAFE.getLong(address + NativeMemory.BATCH_COLUMNS));
        kinds = UNSAFE.getLong(address + NativeMemory.BATCH_KINDS);
        long timestampColumn = UNSAFE.getLong(address + NativeMemory.BATCH_TIMESTAMPS);
        hasTimestamps = timestampColumn != 0;
        if (hasTimestamps) {
            timestamps.pointTo(timestampColumn);
        }
    }

    /** Copies the milliseconds of a timestamp field, with the smallest long for a NULL. */
    public static void copyMillis(BatchRef batch, int field, long[] to, int offset) {
        long columns = UNSAFE.getLong(batch.address() + NativeMemory.BATCH_COLUMNS);
        long column = NativeMemory.columnAt(columns, field);
        long values = UNSAFE.getLong(column + NativeMemory.COLUMN_VALUES);
        long nulls = UNSAFE.getLong(column + NativeMemory.COLUMN_NULLS);
        for (int row = 0; row < batch.size(); row++) {
            boolean isNull = nulls != 0 && UNSAFE.getByte(nulls + row) != 0;
            to[offset + row] = isNull ? Long.MIN_VALUE : UNSAFE.getLong(values + 8L * row);
        }
    }

    /** Call before the batch ends: a view that somebody kept then throws, and reads no memory. */
    public void release() {
        view.row = -1;
    }

    /**
     * One reused object that converts a field only when it is read, like the output row of Flink's
     * Calc. What its getters return may be kept.
     */
    public RowData view(int row) {
        view.row = row;
        view.kind = kind(row);
        return view;
    }

    /** A row that may be kept. */
    public RowData copy(int row) {
        GenericRowData copy = ColumnReader.copyRow(columns, row);
        copy.setRowKind(kind(row));
        return copy;
    }

    /** Gives {@code record} the row's record timestamp, or none. */
    public void stamp(int row, StreamRecord<?> record) {
        if (hasTimestamps && !timestamps.isNull(row)) {
            record.setTimestamp(UNSAFE.getLong(timestamps.address(row, Long.BYTES)));
        } else {
            record.eraseTimestamp();
        }
    }

    private RowKind kind(int row) {
        return kinds == 0 ? RowKind.INSERT : KINDS[UNSAFE.getByte(kinds + row)];
    }

    private final class View implements RowData {
        int row = -1;
        RowKind kind;

        private int row() {
            if (row < 0) {
                throw new IllegalStateException(
                        "A row was read after the call that delivered it. With"
                                + " pipeline.object-reuse, whoever keeps a row must copy it.");
            }
            return row;
        }

        private long address(int pos, int bytes) {
            return columns[pos].address(row(), bytes);
        }

        private Object get(int pos) {
            return columns[pos].get(row());
        }

        @Override
        public int getArity() {
            return columns.length;
        }

        @Override
        public RowKind getRowKind() {
            return kind;
        }

        @Override
        public void setRowKind(RowKind kind) {
            this.kind = kind;
        }

        @Override
        public boolean isNullAt(int pos) {
            return columns[pos].isNull(row());
        }

        @Override
        public boolean getBoolean(int pos) {
            return getByte(pos) != 0;
        }

        @Override
        public byte getByte(int pos) {
            return UNSAFE.getByte(address(pos, Byte.BYTES));
        }

        @Override
        public short getShort(int pos) {
            return UNSAFE.getShort(address(pos, Short.BYTES));
        }

        @Override
        public int getInt(int pos) {
            return UNSAFE.getInt(address(pos, Integer.BYTES));
        }

        @Override
        public long getLong(int pos) {
            return UNSAFE.getLong(address(pos, Long.BYTES));
        }

        @Override
        public float getFloat(int pos) {
            return UNSAFE.getFloat(address(pos, Float.BYTES));
        }

        @Override
        public double getDouble(int pos) {
            return UNSAFE.getDouble(address(pos, Double.BYTES));
        }

        @Override
        public StringData getString(int pos) {
            return (StringData) get(pos);
        }

        @Override
        public DecimalData getDecimal(int pos, int precision, int scale) {
            return (DecimalData) get(pos);
        }

        @Override
        public TimestampData getTimestamp(int pos, int precision) {
            return (TimestampData) get(pos);
        }

        @Override
        @SuppressWarnings("unchecked")
        public <T> RawValueData<T> getRawValue(int pos) {
            return (RawValueData<T>) get(pos);
        }

        @Override
        public byte[] getBinary(int pos) {
            return (byte[]) get(pos);
        }

        @Override
        public ArrayData getArray(int pos) {
            return (ArrayData) get(pos);
        }

        @Override
        public MapData getMap(int pos) {
            return (MapData) get(pos);
        }

        @Override
        public RowData getRow(int pos, int numFields) {
            return (RowData) get(pos);
        }

        @Override
        public Variant getVariant(int pos) {
            return (Variant) get(pos);
        }

        @Override
        public String toString() {
            return row < 0 ? "a row of an ended batch" : copy(row).toString();
        }
    }
}
