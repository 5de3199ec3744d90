package millrace.delta.sink;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import millrace.delta.table.Column;
import millrace.delta.table.DeltaException;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.FileShape;
import millrace.delta.table.SchemaMatch;
import millrace.delta.table.TableLayout;
import millrace.delta.table.TableVersion;
import org.apache.flink.table.types.logical.RowType;

/** What a sink writes, and how. */
public final class WriteOptions implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The values of sink.compression, named as in parquet-java. */
    public enum Codec {
        UNCOMPRESSED,
        SNAPPY,
        GZIP,
        ZSTD
    }

    public RowType type;

    /** Empty to take the table's. */
    public List<String> partitionColumns;

    /** Empty to append. */
    public List<String> primaryKey;

    /** For a table that the sink creates. */
    public Map<String, String> tableProperties;

    public Codec codec;
    public long fileBytes;
    public long bufferBytes;
    public int maxOpenFiles;

    public boolean upserts() {
        return !primaryKey.isEmpty();
    }

    /** The files for such rows. Throws if the rows cannot be written to that version. */
    public FileShape shapeIn(DeltaTable table, TableVersion version) {
        version.requireWritable(upserts());
        TableLayout layout = version.layout();
        if (!partitionColumns.isEmpty() && !sameNames(partitionColumns, layout.partitionColumns)) {
            throw new DeltaException(
                    "The Delta table at %s is partitioned by %s, not by %s.",
                    table.path(), layout.partitionColumns, partitionColumns);
        }
        return shape(SchemaMatch.forWriting(table, layout, type), version);
    }

    FileShape shape(List<Column> columns, TableVersion version) {
        return new FileShape(columns, codec.name(), version.indexedColumns());
    }

    /** About the files that a new table would get. Throws if there can be no such table. */
    public FileShape draftShape(DeltaTable table) {
        TypeCheck.check(this);
        TableLayout layout = table.draft(type, partitionColumns);
        return new FileShape(SchemaMatch.forWriting(table, layout, type), codec.name(), 0);
    }

    private static boolean sameNames(List<String> left, List<String> right) {
        return String.join("\0", left).equalsIgnoreCase(String.join("\0", right));
    }
}
