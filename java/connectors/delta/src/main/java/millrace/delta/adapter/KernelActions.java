package millrace.delta.adapter;

import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.json.JsonUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StructType;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import millrace.delta.table.DataFile;
import millrace.delta.table.TableLayout;

/** Between Kernel's actions and what we keep of them. */
final class KernelActions {
    private KernelActions() {}

    static TableLayout layout(Metadata metadata) {
        return new TableLayout(
                metadata.getId(),
                metadata.getSchemaString(),
                ColumnMapping.getColumnMappingMode(metadata.getConfiguration()).value,
                VectorUtils.toJavaList(metadata.getPartitionColumns()));
    }

    static DataFile file(Row action) {
        AddFile add = new AddFile(action);
        return new DataFile(
                add.getPath(),
                VectorUtils.toJavaMap(add.getPartitionValues()),
                add.getSize(),
                add.getModificationTime(),
                add.getStatsJson().orElse(null),
                add.getDeletionVector().map(dv -> JsonUtils.rowToJson(dv.toRow())).orElse(null));
    }

    static Row deletionVector(DataFile file) {
        return file.deletionVector == null
                ? null
                : JsonUtils.rowFromJson(file.deletionVector, DeletionVectorDescriptor.READ_SCHEMA);
    }

    static Row addition(DataFile file) {
        return SingleAction.createAddFileSingleAction(add(file));
    }

    static Row removal(DataFile file) {
        return SingleAction.createRemoveFileSingleAction(
                new AddFile(add(file)).toRemoveFileRow(true, Optional.empty()));
    }

    private static Row add(DataFile file) {
        StructType schema = AddFile.FULL_SCHEMA;
        Map<Integer, Object> fields = new HashMap<>();
        fields.put(schema.indexOf("path"), file.path);
        fields.put(
                schema.indexOf("partitionValues"),
                VectorUtils.stringStringMapValue(file.partitionValues));
        fields.put(schema.indexOf("size"), file.size);
        fields.put(schema.indexOf("modificationTime"), file.modificationTime);
        fields.put(schema.indexOf("dataChange"), true);
        fields.put(schema.indexOf("stats"), file.statistics);
        fields.put(schema.indexOf("deletionVector"), deletionVector(file));
        return new GenericRow(schema, fields);
    }
}
