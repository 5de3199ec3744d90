package millrace.iceberg.adapter;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.Set;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.encryption.InputFilesDecryptor;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.RowDataWrapper;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The positions that a data file's deletes remove, a bit for each row. Iceberg's own code reads the
 * deletes. For those by equality it also reads the file's keys, and none of its other columns.
 */
final class DeleteMask extends DeleteFilter<RowData> {
    private final FileSurveys surveys;
    private final FileScanTask task;
    private final InputFilesDecryptor inputs;
    private final RowDataWrapper wrapper;
    private final BitSet mask = new BitSet();

    DeleteMask(SplitDecoding decoding, FileScanTask task, InputFilesDecryptor inputs) {
        super(
                task.file().location(),
                task.deletes(),
                decoding.plan.tableSchema,
                keysOf(task, decoding.plan));
        surveys = decoding.surveys;
        this.task = task;
        this.inputs = inputs;
        wrapper =
                new RowDataWrapper(
                        FlinkSchemaUtil.convert(requiredSchema()), requiredSchema().asStruct());
    }

    /** With the position, and the fields of the filter, by which row groups are skipped. */
    private static Schema keysOf(FileScanTask task, ScanPlan plan) {
        Set<Integer> ids =
                new HashSet<>(
                        Binder.boundReferences(
                                plan.schema.asStruct(),
                                List.of(task.residual()),
                                plan.caseSensitive));
        for (DeleteFile delete : task.deletes()) {
            if (delete.content() != FileContent.EQUALITY_DELETES) {
                continue;
            }
            for (int id : delete.equalityFieldIds()) {
                NestedField key = plan.tableSchema.asStruct().field(id);
                if (key == null || key.type().isNestedType()) {
                    throw new Declined("it has deletes by a nested or dropped field");
                }
                ids.add(id);
            }
        }
        List<NestedField> fields = new ArrayList<>(TypeUtil.select(plan.schema, ids).columns());
        fields.add(MetadataColumns.ROW_POSITION);
        return new Schema(fields);
    }

    PrimitiveIterator.OfLong positions() throws IOException {
        if (hasPosDeletes()) {
            deletedRowPositions().forEach(this::delete);
        }
        if (hasEqDeletes()) {
            try (CloseableIterable<RowData> keys =
                    surveys.stockRows(task, inputs.getInputFile(task), requiredSchema())) {
                findEqualityDeleteRows(keys).forEach(row -> delete(pos(row)));
            }
        }
        return mask.stream().asLongStream().iterator();
    }

    private void delete(long position) {
        if (position >= Math.min(task.file().recordCount(), Integer.MAX_VALUE)) {
            throw new Declined("the deleted position " + position + " does not fit its mask");
        }
        mask.set((int) position);
    }

    @Override
    protected StructLike asStructLike(RowData row) {
        return wrapper.wrap(row);
    }

    @Override
    protected InputFile getInputFile(String location) {
        return inputs.getInputFile(location);
    }
}
