package millrace.delta.sink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.delta.table.Column;
import millrace.delta.table.DataFile;
import millrace.delta.table.DataFiles;
import millrace.delta.table.FileShape;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.types.RowKind;

/**
 * Keeps the last change of each key, and writes them out when it is full or a checkpoint comes:
 * rows into data files, and deleted keys into a file of their own. {@link KeyMerge} does the rest.
 */
final class UpsertBuffer implements Destination {
    private final PartitionedFiles rowFiles;
    private final PartitionedFiles keyFiles;
    private final DataFiles files;
    private final long bufferBytes;
    private final RowDataSerializer binaryRows;
    private final RowDataSerializer binaryKeys;
    private final ProjectedRowData key;
    private final BatchRows batchRows;

    /** A deleted key has null. */
    private final Map<BinaryRowData, BinaryRowData> changes = new LinkedHashMap<>();

    private final List<DataFile> written = new ArrayList<>();

    private long held;

    /** Takes {@code rowFiles}. */
    UpsertBuffer(
            DataFiles files, FileShape shape, PartitionedFiles rowFiles, WriteOptions options) {
        this.files = files;
        this.rowFiles = rowFiles;
        bufferBytes = options.bufferBytes;
        List<Column> keyColumns = KeyMerge.keyColumns(shape.columns, options.primaryKey);
        FileShape keyShape = new FileShape(KeyMerge.unpartitioned(keyColumns), shape.codec, 0);
        keyFiles = PartitionedFiles.byRows(files, keyShape, options, Written.DELETED_KEYS);
        binaryRows = new RowDataSerializer(options.type);
        binaryKeys = new RowDataSerializer(Column.rowType(keyColumns));
        key = ProjectedRowData.from(keyColumns.stream().mapToInt(shape.columns::indexOf).toArray());
        batchRows = new BatchRows(options.type);
    }

    @Override
    public void write(RowData row) throws IOException {
        BinaryRowData itsKey = binaryKeys.toBinaryRow(key.replaceRow(row)).copy();
        itsKey.setRowKind(RowKind.INSERT);
        RowKind kind = row.getRowKind();
        BinaryRowData value =
                kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER
                        ? binaryRows.toBinaryRow(row).copy()
                        : null;
        int keys = changes.size();
        held += bytes(value) - bytes(changes.put(itsKey, value));
        held += changes.size() > keys ? bytes(itsKey) : 0;
        if (held > bufferBytes) {
            writeOut();
        }
    }

    private static long bytes(BinaryRowData row) {
        return row == null ? 0 : row.getSizeInBytes() + RowEncoding.BYTES_AROUND_A_ROW;
    }

    @Override
    public void write(BatchRef batch) throws IOException {
        batchRows.pointTo(batch);
        for (int row = 0; row < batch.size(); row++) {
            write(batchRows.view(row));
        }
        batchRows.release();
    }

    private void writeOut() throws IOException {
        for (Map.Entry<BinaryRowData, BinaryRowData> change : changes.entrySet()) {
            if (change.getValue() == null) {
                keyFiles.write(change.getKey());
            } else {
                rowFiles.write(change.getValue());
            }
        }
        changes.clear();
        held = 0;
        written.addAll(keyFiles.finish());
        written.addAll(rowFiles.finish());
    }

    @Override
    public List<DataFile> finish() throws IOException {
        writeOut();
        List<DataFile> result = List.copyOf(written);
        written.clear();
        return result;
    }

    @Override
    public void close() throws IOException {
        try (rowFiles;
                keyFiles) {
            for (DataFile file : written) {
                files.delete(file.path);
            }
        }
    }
}
