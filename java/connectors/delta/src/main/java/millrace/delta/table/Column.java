package millrace.delta.table;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** A column of a table, or a field, element, key or value within one, with a type of Flink's. */
public final class Column {
    /** Its name in the table. */
    public final String name;

    /** Its name in files, partition values and statistics. */
    public final String physicalName;

    /** Null without column mapping. */
    public final Integer id;

    /** Among its siblings in the table. */
    public final int position;

    /** Among the partition columns, or -1. */
    public final int partitionLevel;

    /** Whether the table forbids NULL, whatever the type says. */
    public final boolean required;

    /** For a type of Delta's that Flink lacks, an unresolved type with its name. */
    public final LogicalType type;

    /** One for each child of the type. */
    public final List<Column> children;

    public Column(
            String name,
            String physicalName,
            Integer id,
            int position,
            int partitionLevel,
            boolean required,
            LogicalType type,
            List<Column> children) {
        this.name = name;
        this.physicalName = physicalName;
        this.id = id;
        this.position = position;
        this.partitionLevel = partitionLevel;
        this.required = required;
        this.type = type;
        this.children = List.copyOf(children);
    }

    public static RowType rowType(List<Column> columns) {
        return new RowType(
                false,
                columns.stream()
                        .map(column -> new RowType.RowField(column.name, column.type))
                        .collect(Collectors.toList()));
    }

    /** Delta's names do not differ by case alone. */
    public static Optional<Column> find(List<Column> columns, String name) {
        return columns.stream().filter(column -> column.name.equalsIgnoreCase(name)).findAny();
    }

    public boolean isPartition() {
        return partitionLevel >= 0;
    }

    public Column withType(LogicalType type, List<Column> children) {
        return new Column(
                name, physicalName, id, position, partitionLevel, required, type, children);
    }

    /** The same column, but with its values in the file. */
    public Column unpartitioned() {
        return new Column(name, physicalName, id, position, -1, required, type, children);
    }

    /** Returns a value that was read, if the type can hold it. */
    public Object checkRead(Object value) {
        if (value == null && !type.isNullable()) {
            throw new DeltaException(
                    "The Delta table has a NULL in %s, which is declared NOT NULL.", name);
        }
        return value;
    }

    /** Call for a NULL that is to be written. */
    public void requireNullable() {
        if (required) {
            throw new DeltaException(
                    "A row has a NULL in %s, which is NOT NULL in the Delta table.", name);
        }
    }
}
