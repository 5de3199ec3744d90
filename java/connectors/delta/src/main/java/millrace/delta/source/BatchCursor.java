package millrace.delta.source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import millrace.columnar.DecodedBatch;
import millrace.columnar.FieldMatch;
import millrace.columnar.FileRequest;
import millrace.columnar.ParquetReader;
import millrace.columnar.ParquetScan;
import millrace.columnar.UnsupportedFileException;
import millrace.delta.table.Column;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.SchemaMatch;
import org.apache.flink.table.types.logical.RowType;

/** Reads a split in C++, and leaves the rest of it to a {@link RowCursor} where that is unsure. */
final class BatchCursor implements Cursor {
    private final DeltaTable table;
    private final RowType type;
    private final DeltaSplit split;
    private final ParquetReader batches;

    private long position;
    private RowCursor rows;

    BatchCursor(DeltaTable table, DeltaSource source, ParquetScan scan, DeltaSplit split)
            throws IOException {
        this.table = table;
        type = source.type;
        this.split = split;
        position = split.position;
        List<Column> columns = SchemaMatch.forReading(table, split.layout, type);
        FileRequest request =
                new FileRequest(matches(columns))
                        .constants(split.file.constants(columns))
                        .bytes(split.start, split.length)
                        .skip(position);
        if (split.file.deletionVector != null) {
            request.without(Arrays.stream(table.files().deletedRows(split.file)).iterator());
        }
        if (!source.condition.isAlways()) {
            request.hint(source.condition.toFilter(columns));
        }
        batches = scan.open(table.files().open(split.file), request);
    }

    private List<FieldMatch> matches(List<Column> columns) {
        List<FieldMatch> matches = new ArrayList<>();
        for (Column column : columns) {
            Integer id = split.layout.findsColumnsById() ? column.id : null;
            matches.add(
                    column.isPartition()
                            ? FieldMatch.constant()
                            : FieldMatch.of(id, column.physicalName, matches(column.children)));
        }
        return matches;
    }

    @Override
    public Fetch next() throws IOException {
        if (rows == null) {
            try {
                List<DecodedBatch> group = batches.readGroup();
                if (group.isEmpty()) {
                    return null;
                }
                position = group.get(group.size() - 1).progress();
                return Fetch.ofBatches(split.splitId(), group);
            } catch (UnsupportedFileException e) {
                rows = new RowCursor(table, type, split.at(position));
            }
        }
        return rows.next();
    }

    @Override
    public void close() throws IOException {
        batches.close();
        if (rows != null) {
            rows.close();
        }
    }
}
