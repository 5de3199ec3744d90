package millrace.files;

import java.io.IOException;
import java.io.Serializable;
import java.util.stream.IntStream;
import millrace.runtime.PrivateField;
import millrace.runtime.PrivateMethod;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.SingletonResultIterator;
import org.apache.flink.connector.file.table.EnrichedRowData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * Where each of a source's columns comes from: from the format, or from the split, as partition and
 * metadata columns do. Flink counterparts: ProjectingBulkFormat and FileInfoExtractorBulkFormat.
 */
final class SourceColumns implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final String PACKAGE = "org.apache.flink.connector.file.table.";

    final RowType type;

    /** Flink's format, which gives the source's rows. */
    final BulkFormat<RowData, FileSourceSplit> stock;

    /** What is left of it without those two. */
    final BulkFormat<RowData, FileSourceSplit> records;

    /**
     * For each column, the format's field, or the complement of its own position for a constant.
     */
    final int[] origins;

    /** Null if there are no constants. */
    private final BulkFormat<RowData, FileSourceSplit> extractor;

    SourceColumns(BulkFormat<RowData, FileSourceSplit> stock, RowType type) {
        this.stock = stock;
        this.type = type;
        extractor = is(stock, "FileInfoExtractorBulkFormat") ? stock : null;
        BulkFormat<RowData, FileSourceSplit> projected = extractor == null ? stock : wrapped(stock);
        boolean projects = is(projected, "ProjectingBulkFormat");
        records = projects ? wrapped(projected) : projected;

        origins =
                extractor == null
                        ? IntStream.range(0, type.getFieldCount()).toArray()
                        : PrivateField.read(stock, "extendedRowIndexMapping", int[].class).clone();
        for (int i = 0; i < origins.length; i++) {
            if (origins[i] < 0) {
                origins[i] = ~i;
            } else if (projects) {
                origins[i] = PrivateField.read(projected, "projections", int[].class)[origins[i]];
            }
        }
    }

    /** One of the source's rows with only the constants set, or null if it has none. */
    @SuppressWarnings("unchecked")
    RowData constants(FileSourceSplit split) throws IOException {
        if (extractor == null) {
            return null;
        }
        BulkFormat.Reader<RowData> nulls =
                new BulkFormat.Reader<>() {
                    @Override
                    public BulkFormat.RecordIterator<RowData> readBatch() {
                        SingletonResultIterator<RowData> one = new SingletonResultIterator<>();
                        one.set(
                                new GenericRowData(origins.length),
                                CheckpointedPosition.NO_OFFSET,
                                1);
                        return one;
                    }

                    @Override
                    public void close() {}
                };
        Object enriched = PrivateMethod.call(extractor, "wrapReader", nulls, split);
        return ((BulkFormat.Reader<RowData>) enriched).readBatch().next().getRecord();
    }

    /** The source's row for one of the format's. */
    RowData assemble(RowData decoded, RowData constants) {
        return records == stock
                ? decoded
                : new EnrichedRowData(constants, origins).replaceMutableRow(decoded);
    }

    private static boolean is(Object format, String className) {
        return format.getClass().getName().equals(PACKAGE + className);
    }

    @SuppressWarnings("unchecked")
    private static BulkFormat<RowData, FileSourceSplit> wrapped(Object format) {
        return PrivateField.read(format, "wrapped", BulkFormat.class);
    }
}
