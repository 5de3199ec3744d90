package millrace.paimon.adapter;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import millrace.columnar.FileRequest;
import millrace.columnar.ParquetReader;
import millrace.columnar.ParquetScan;
import org.apache.paimon.data.PartitionInfo;
import org.apache.paimon.deletionvectors.ApplyDeletionVectorReader;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.fileindex.bitmap.ApplyBitmapIndexRecordReader;
import org.apache.paimon.fileindex.bitmap.BitmapIndexResult;
import org.apache.paimon.format.parquet.reader.VectorizedParquetRecordReader;
import org.apache.paimon.format.parquet.type.ParquetField;
import org.apache.paimon.io.DataFileRecordReader;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;

/**
 * Reads off a reader that Paimon has opened what it would give. By then Paimon has applied the
 * schema's history, the filters, the file indexes and the LIMIT, so none of those is done twice,
 * and a position counts the same rows on both engines.
 */
final class FileOpener {
    private final ReaderMembers members;
    private final RowType readType;
    private final Supplier<ParquetScan> scan;

    FileOpener(ReaderMembers members, RowType readType, Supplier<ParquetScan> scan) {
        this.members = members;
        this.readType = readType;
        this.scan = scan;
    }

    ParquetReader open(PlainFile file, long skip) throws IOException {
        return file.open(scan.get(), skip);
    }

    /** Null unless the reader gives a Parquet file's values as they are. */
    @SuppressWarnings("unchecked")
    PlainFile examine(Object outermost) {
        Object reader = outermost;
        Object deleted = null;
        if (reader.getClass() == ApplyDeletionVectorReader.class) {
            deleted = ((ApplyDeletionVectorReader) reader).deletionVector();
            reader = ((ApplyDeletionVectorReader) reader).reader();
        }
        RoaringBitmap32 indexed = null;
        if (reader.getClass() == ApplyBitmapIndexRecordReader.class) {
            indexed = ((BitmapIndexResult) members.index.get(reader)).get();
            reader = members.indexed.get(reader);
        }
        if (reader.getClass() != DataFileRecordReader.class
                || !(deleted == null || deleted instanceof DeletionVector)
                || !(members.format.get(reader) instanceof VectorizedParquetRecordReader)
                || !((Map<?, ?>) members.systemFields.get(reader)).isEmpty()
                || !((RowType) members.rowType.get(reader))
                        .getFields()
                        .equals(readType.getFields())) {
            return null;
        }
        RoaringBitmap32 selected = (RoaringBitmap32) members.selection.get(reader);
        Object format = members.format.get(reader);
        FileRequest request =
                FileColumns.request(
                        readType,
                        (int[]) members.mapping.get(reader),
                        (PartitionInfo) members.partition.get(reader),
                        (List<ParquetField>) members.fields.get(format));
        if (request == null || (indexed != null && !indexed.equals(selected))) {
            return null;
        }
        return PlainFile.of(members, format, request, selected, (DeletionVector) deleted);
    }
}
