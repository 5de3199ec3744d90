package millrace.delta.source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import millrace.delta.table.Column;
import millrace.delta.table.DataFiles;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.SchemaMatch;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** Reads a split by rows. */
final class RowCursor implements Cursor {
    private static final int FETCH_ROWS = 1024;

    private final DeltaSplit split;
    private final DataFiles.RowReader reader;

    private long position;

    RowCursor(DeltaTable table, RowType type, DeltaSplit split) throws IOException {
        this.split = split;
        List<Column> columns = SchemaMatch.forReading(table, split.layout, type);
        reader =
                table.files()
                        .readRows(split.file, split.start, split.length, split.layout, columns);
    }

    @Override
    public Fetch next() throws IOException {
        List<RowData> rows = new ArrayList<>();
        for (RowData row; rows.size() < FETCH_ROWS && (row = reader.read()) != null; ) {
            if (++position > split.position) {
                rows.add(row);
            }
        }
        return rows.isEmpty() ? null : Fetch.ofRows(split.splitId(), rows, position);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
