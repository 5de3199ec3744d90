package millrace.cli.bench;

import java.util.List;
import java.util.Objects;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** Applies a changelog to a {@link Digest} of the table that it leads to. */
final class DigestWriter implements SinkWriter<RowData> {
    private final Digest digest;
    private final List<RowData.FieldGetter> fields;
    private final List<RowData.FieldGetter> key;
    private final int totalColumn;
    private final Upserts upserts;

    /**
     * @param key the columns by which a row replaces an earlier one; empty if rows are retracted
     * @param total the only column to look at, a count of rows; null for all columns
     */
    DigestWriter(Digest digest, RowType type, List<String> key, String total) {
        this.digest = digest;
        this.fields = getters(type, type.getFieldNames());
        this.key = getters(type, key);
        this.totalColumn = total == null ? -1 : type.getFieldIndex(total);
        this.upserts = new Upserts(digest);
    }

    @Override
    public void write(RowData row, Context context) {
        boolean adds =
                row.getRowKind() == RowKind.INSERT || row.getRowKind() == RowKind.UPDATE_AFTER;
        if (totalColumn >= 0) {
            digest.add(0, (adds ? 1 : -1) * row.getLong(totalColumn));
        } else if (key.isEmpty()) {
            digest.add(hash(row, fields), adds ? 1 : -1);
        } else if (adds) {
            upserts.put(hash(row, key), hash(row, fields));
        } else {
            upserts.delete(hash(row, key));
        }
    }

    @Override
    public void flush(boolean endOfInput) {}

    @Override
    public void close() {}

    private static long hash(RowData row, List<RowData.FieldGetter> columns) {
        long hash = 0;
        for (RowData.FieldGetter column : columns) {
            Object value = column.getFieldOrNull(row);
            long field = value instanceof Long number ? number : Objects.hashCode(value);
            hash = Digest.combine(hash, value == null ? Long.MIN_VALUE : field);
        }
        return hash;
    }

    private static List<RowData.FieldGetter> getters(RowType type, List<String> names) {
        return names.stream()
                .map(type::getFieldIndex)
                .map(index -> RowData.createFieldGetter(type.getTypeAt(index), index))
                .toList();
    }
}
