package millrace.paimon.adapter;

import java.util.ArrayList;
import java.util.List;
import millrace.columnar.FieldMatch;
import millrace.columnar.FileRequest;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.paimon.data.PartitionInfo;
import org.apache.paimon.flink.FlinkRowData;
import org.apache.paimon.flink.LogicalTypeConversion;
import org.apache.paimon.format.parquet.type.ParquetField;
import org.apache.paimon.format.parquet.type.ParquetGroupField;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;

/**
 * Finds a table's fields in a file. Paimon pairs them by id with those of the schema that the file
 * was written under, and looks those up by name; the ids in the file do not count.
 */
final class FileColumns {
    private FileColumns() {}

    /**
     * Null if a value needs a cast.
     *
     * @param mapping from the fields of {@code type} to those of the older schema, or -1; or null
     * @param partition from those to the partition's values and to {@code stored}; or null
     */
    static FileRequest request(
            RowType type, int[] mapping, PartitionInfo partition, List<ParquetField> stored) {
        List<FieldMatch> matches = new ArrayList<>();
        GenericRowData constants = new GenericRowData(type.getFieldCount());
        for (int i = 0; i < type.getFieldCount(); i++) {
            DataType wanted = type.getTypeAt(i);
            int older = mapping == null ? i : mapping[i];
            int place = older < 0 || partition == null ? older : partition.getRealIndex(older);
            if (older < 0) {
                matches.add(FieldMatch.absent());
            } else if (partition == null || !partition.inPartitionRow(older)) {
                matches.add(match(wanted, stored.get(place)));
            } else if (partition.getType(older).equalsIgnoreNullable(wanted)) {
                matches.add(FieldMatch.constant());
                constants.setField(i, value(partition, place, wanted));
            } else {
                return null;
            }
        }
        return matches.contains(null) ? null : new FileRequest(matches).constants(constants);
    }

    private static Object value(PartitionInfo partition, int place, DataType type) {
        return RowData.createFieldGetter(
                        LogicalTypeConversion.toLogicalType(type.nullable()), place)
                .getFieldOrNull(new FlinkRowData(partition.getPartitionRow()));
    }

    private static FieldMatch match(DataType wanted, ParquetField stored) {
        DataType older = stored.getType();
        String name = stored.path()[stored.path().length - 1];
        if (stored.isPrimitive() || wanted.getTypeRoot() != older.getTypeRoot()) {
            return wanted.equalsIgnoreNullable(older) ? FieldMatch.of(null, name, List.of()) : null;
        }
        List<ParquetField> children = ((ParquetGroupField) stored).getChildren();
        List<FieldMatch> matches = new ArrayList<>();
        if (wanted.getTypeRoot() == DataTypeRoot.ROW) {
            RowType row = (RowType) older;
            for (DataField field : ((RowType) wanted).getFields()) {
                matches.add(
                        row.containsField(field.id())
                                ? match(
                                        field.type(),
                                        children.get(row.getFieldIndexByFieldId(field.id())))
                                : FieldMatch.absent());
            }
        } else {
            for (DataType child : Types.children(wanted)) {
                matches.add(match(child, children.get(matches.size())));
            }
        }
        return matches.contains(null) ? null : FieldMatch.of(null, name, matches);
    }
}
