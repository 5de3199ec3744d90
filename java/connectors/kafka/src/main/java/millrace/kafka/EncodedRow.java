package millrace.kafka;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.JoinedRowData;

/**
 * A row on its way through Flink's writer, with its key and value encoded already. It reads as that
 * row, so Flink's buffer of upserts takes it as it is.
 */
final class EncodedRow extends JoinedRowData {
    private static final RowData NO_FIELDS = new GenericRowData(0);

    final RowData row;
    final byte[] key;
    final byte[] value;

    EncodedRow(RowData row, byte[] key, byte[] value) {
        super(row.getRowKind(), row, NO_FIELDS);
        this.row = row;
        this.key = key;
        this.value = value;
    }
}
