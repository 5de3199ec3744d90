package millrace.delta.table;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The part of a table's metadata that says what its files mean. It is kept in state. */
public final class TableLayout {
    public final String tableId;

    /** In the log's JSON. */
    public final String schema;

    /** The table's delta.columnMapping.mode: none, name or id. */
    public final String columnMapping;

    public final List<String> partitionColumns;

    public TableLayout(
            String tableId, String schema, String columnMapping, List<String> partitionColumns) {
        this.tableId = tableId;
        this.schema = schema;
        this.columnMapping = columnMapping;
        this.partitionColumns = List.copyOf(partitionColumns);
    }

    public boolean findsColumnsById() {
        return columnMapping.equals("id");
    }

    public void requireSameTable(TableLayout later, String path) {
        if (!tableId.equals(later.tableId)) {
            throw new DeltaException(
                    "The Delta table at %s was replaced by another: its id is %s, and was %s."
                            + " Start the job again without its state.",
                    path, later.tableId, tableId);
        }
    }

    public void write(DataOutput out) throws IOException {
        StateText.write(out, tableId);
        StateText.write(out, schema);
        StateText.write(out, columnMapping);
        out.writeInt(partitionColumns.size());
        for (String column : partitionColumns) {
            StateText.write(out, column);
        }
    }

    public static TableLayout read(DataInput in) throws IOException {
        String tableId = StateText.read(in);
        String schema = StateText.read(in);
        String columnMapping = StateText.read(in);
        List<String> partitionColumns = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            partitionColumns.add(StateText.read(in));
        }
        return new TableLayout(tableId, schema, columnMapping, partitionColumns);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof TableLayout && parts().equals(((TableLayout) other).parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    private List<Object> parts() {
        return List.of(tableId, schema, columnMapping, partitionColumns);
    }
}
