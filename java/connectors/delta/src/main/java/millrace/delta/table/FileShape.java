package millrace.delta.table;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** How rows become data files. */
public final class FileShape {
    /** One for each field of the rows. */
    public final List<Column> columns;

    /** The fields that a file has, in the table's order. */
    public final int[] stored;

    public final String codec;

    /** For how many leading leaves to keep statistics; -1 for all. */
    public final int indexedColumns;

    public FileShape(List<Column> columns, String codec, int indexedColumns) {
        this.columns = columns;
        this.codec = codec;
        this.indexedColumns = indexedColumns;
        stored =
                IntStream.range(0, columns.size())
                        .filter(field -> !columns.get(field).isPartition())
                        .boxed()
                        .sorted(Comparator.comparingInt(field -> columns.get(field).position))
                        .mapToInt(field -> field)
                        .toArray();
        if (stored.length == 0) {
            throw new DeltaException("A Delta table needs a column that is no partition column.");
        }
    }

    /** The fields that name a file's folder, from the outermost on. */
    public int[] partitionFields() {
        return IntStream.range(0, columns.size())
                .filter(field -> columns.get(field).isPartition())
                .boxed()
                .sorted(Comparator.comparingInt(field -> columns.get(field).partitionLevel))
                .mapToInt(field -> field)
                .toArray();
    }
}
