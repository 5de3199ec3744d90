package millrace.delta.table;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.data.GenericRowData;

/** A file of a table, as an add action describes it. It is kept in state. */
public final class DataFile {
    /** A URI, mostly relative to the table. */
    public final String path;

    /** By physical name. A value may be null. */
    public final Map<String, String> partitionValues;

    public final long size;
    public final long modificationTime;

    /** The log's JSON, or null. */
    public final String statistics;

    /** The log's JSON of its descriptor, or null. */
    public final String deletionVector;

    public DataFile(
            String path,
            Map<String, String> partitionValues,
            long size,
            long modificationTime,
            String statistics,
            String deletionVector) {
        this.path = path;
        this.partitionValues = partitionValues;
        this.size = size;
        this.modificationTime = modificationTime;
        this.statistics = statistics;
        this.deletionVector = deletionVector;
    }

    public DataFile withoutStatistics() {
        return new DataFile(path, partitionValues, size, modificationTime, null, deletionVector);
    }

    /** In Flink's internal class. To the protocol, an empty text is NULL. */
    public Object partitionValue(Column column) {
        String text = partitionValues.get(column.physicalName);
        if (text == null || text.isEmpty()) {
            return null;
        }
        Optional<Object> value = ValueText.tryParse(text, column.type);
        if (value.isEmpty()) {
            throw new DeltaException(
                    "The partition value '%s' of the file %s is not of the type of the column %s,"
                            + " which is %s.",
                    text, path, column.name, column.type);
        }
        return value.get();
    }

    /** A row with the partition values among these columns, and NULL for the others. */
    public GenericRowData constants(List<Column> columns) {
        GenericRowData row = new GenericRowData(columns.size());
        for (int field = 0; field < columns.size(); field++) {
            Column column = columns.get(field);
            if (column.isPartition()) {
                row.setField(field, column.checkRead(partitionValue(column)));
            }
        }
        return row;
    }

    public void write(DataOutput out) throws IOException {
        StateText.write(out, path);
        out.writeInt(partitionValues.size());
        for (Map.Entry<String, String> value : partitionValues.entrySet()) {
            StateText.write(out, value.getKey());
            StateText.write(out, value.getValue());
        }
        out.writeLong(size);
        out.writeLong(modificationTime);
        StateText.write(out, statistics);
        StateText.write(out, deletionVector);
    }

    public static DataFile read(DataInput in) throws IOException {
        String path = StateText.read(in);
        Map<String, String> values = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.put(StateText.read(in), StateText.read(in));
        }
        return new DataFile(
                path, values, in.readLong(), in.readLong(), StateText.read(in), StateText.read(in));
    }
}
