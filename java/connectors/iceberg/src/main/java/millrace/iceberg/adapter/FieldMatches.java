package millrace.iceberg.adapter;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import millrace.columnar.FieldMatch;
import millrace.columnar.FileRequest;
import org.apache.flink.table.data.GenericRowData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.flink.data.RowDataUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Says where each field of a table is in one file. Within a ROW, Iceberg's reader takes the row's
 * own NULL from whichever field comes first, a constant too. Such files are {@link Declined}.
 */
final class FieldMatches {
    private final Map<Integer, ?> constants;

    private FieldMatches(Map<Integer, ?> constants) {
        this.constants = constants;
    }

    /**
     * @param file the file's columns, with their names there and their ids in the table
     * @param constants by field id: the file's values of identity partitions
     */
    static FileRequest request(Schema table, Schema file, Map<Integer, ?> constants) {
        FieldMatches matcher = new FieldMatches(constants);
        List<FieldMatch> matches = new ArrayList<>();
        GenericRowData shared = new GenericRowData(table.columns().size());
        for (NestedField field : table.columns()) {
            NestedField stored = file.asStruct().field(field.fieldId());
            if (constants.containsKey(field.fieldId())) {
                shared.setField(matches.size(), constants.get(field.fieldId()));
                matches.add(FieldMatch.constant());
            } else if (stored == null) {
                shared.setField(
                        matches.size(),
                        RowDataUtil.convertConstant(field.type(), field.initialDefault()));
                matches.add(FieldMatch.constant());
            } else {
                matches.add(matcher.match(field.type(), stored));
            }
        }
        return new FileRequest(matches).constants(shared);
    }

    private FieldMatch match(Type type, NestedField stored) {
        List<FieldMatch> children = new ArrayList<>();
        if (type.isNestedType()) {
            if (type.typeId() != stored.type().typeId()) {
                throw new Declined(stored.name() + " has another type");
            }
            List<NestedField> fields = type.asNestedType().fields();
            List<NestedField> storedFields = stored.type().asNestedType().fields();
            if (fields.stream().allMatch(field -> childOf(stored, field) == null)) {
                throw new Declined(stored.name() + " has none of its fields");
            }
            for (int i = 0; i < fields.size(); i++) {
                NestedField field = fields.get(i);
                children.add(
                        matchWithin(
                                field,
                                type.isStructType()
                                        ? childOf(stored, field)
                                        : storedFields.get(i)));
            }
        }
        return FieldMatch.of(stored.fieldId(), stored.name(), children);
    }

    private FieldMatch matchWithin(NestedField field, NestedField stored) {
        if (constants.containsKey(field.fieldId())
                || (stored == null && field.initialDefault() != null)) {
            throw new Declined("the nested field " + field.name() + " is a constant");
        }
        return stored == null ? FieldMatch.absent() : match(field.type(), stored);
    }

    private static NestedField childOf(NestedField stored, NestedField field) {
        return stored.type().asNestedType().field(field.fieldId());
    }
}
