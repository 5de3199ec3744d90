package millrace.tests.connectors;

import java.util.Collection;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.table.types.logical.RowType;

/** Serves lookup joins by reading the whole table. Public, because generated code calls it. */
public final class ScanningLookup extends LookupFunction {
    private final RowType type;
    private final Rows rows;
    private final int[] keyColumns;

    ScanningLookup(RowType type, Rows rows, int[] keyColumns) {
        this.type = type;
        this.rows = rows;
        this.keyColumns = keyColumns;
    }

    @Override
    public Collection<RowData> lookup(RowData key) {
        return IntStream.range(0, rows.size())
                .mapToObj(rows::get)
                .filter(row -> matches(key, row))
                .toList();
    }

    private boolean matches(RowData key, RowData row) {
        for (int position = 0; position < keyColumns.length; position++) {
            int column = keyColumns[position];
            if (!Objects.equals(field(key, position, column), field(row, column, column))) {
                return false;
            }
        }
        return true;
    }

    private Object field(RowData row, int position, int column) {
        return RowData.createFieldGetter(type.getTypeAt(column), position).getFieldOrNull(row);
    }
}
