package millrace.delta.sink;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import millrace.delta.table.Column;
import millrace.delta.table.DeltaException;
import millrace.delta.table.FileShape;
import millrace.delta.table.PercentEncoding;
import millrace.delta.table.ValueText;
import org.apache.flink.table.data.RowData;

/** Tells which partition a row is in, and where its files go. */
final class Partitioning {
    /** File systems allow 255 bytes. Folders are only for people: the log has the values. */
    private static final int LONGEST_FOLDER = 200;

    private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";

    final int[] fields;

    private final List<Column> columns = new ArrayList<>();
    private final List<RowData.FieldGetter> getters = new ArrayList<>();

    Partitioning(FileShape shape) {
        fields = shape.partitionFields();
        for (int field : fields) {
            Column column = shape.columns.get(field);
            columns.add(column);
            getters.add(RowData.createFieldGetter(column.type.copy(true), field));
        }
    }

    /** As the log has them. */
    Map<String, String> values(RowData row) {
        if (fields.length == 0) {
            return Map.of();
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < fields.length; i++) {
            Column column = columns.get(i);
            values.put(column.physicalName, text(getters.get(i).getFieldOrNull(row), column));
        }
        return values;
    }

    private static String text(Object value, Column column) {
        if (value == null) {
            column.requireNullable();
            return null;
        }
        String text = ValueText.format(value, column.type);
        if (text.isEmpty() && (column.required || !column.type.isNullable())) {
            throw new DeltaException(
                    "A row has an empty value in the partition column %s. To Delta that is NULL,"
                            + " and the column is NOT NULL.",
                    column.name);
        }
        return text.isEmpty() ? null : text;
    }

    /** A new one, as the log has it. */
    static String newPath(Map<String, String> values, String suffix) {
        StringBuilder path = new StringBuilder();
        values.forEach(
                (column, value) -> {
                    String folder =
                            PercentEncoding.encode(column, "")
                                    + "="
                                    + (value == null
                                            ? NULL_FOLDER
                                            : PercentEncoding.encode(value, ""));
                    path.append(folder, 0, Math.min(folder.length(), LONGEST_FOLDER)).append('/');
                });
        return PercentEncoding.encode(path + "part-" + UUID.randomUUID() + suffix, "/=");
    }
}
