package millrace.lab.fuzz;

import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import millrace.lab.data.Column;
import millrace.lab.data.Describe;
import millrace.lab.data.Literals;
import millrace.lab.data.Parts;
import millrace.lab.data.Types;
import millrace.lab.engine.Settings;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.variant.Variant;

/** Writes a query as a file of tests/cases. Comments say what the inline table cannot. */
final class SqlCase {
    private SqlCase() {}

    static String of(String name, Query query, List<Object[]> rows) {
        List<Column> columns = query.columns();
        StringBuilder text = new StringBuilder();
        StringJoiner schema = new StringJoiner(", ").add("id INT NOT NULL");
        for (Column column : columns) {
            schema.add(column.name() + " " + Types.sql(column.type()));
            if (column.binary() && (Types.isText(column.type()) || Parts.isNested(column.type()))) {
                text.append("-- ").append(column.name()).append(" arrives in binary form.\n");
            }
        }
        StringBuilder lines = new StringBuilder();
        for (int row = 0; row < rows.size(); row++) {
            StringJoiner line = new StringJoiner(", ", "{", "}\n").add("\"id\": " + row);
            for (int i = 0; i < columns.size(); i++) {
                Column column = columns.get(i);
                Object value = rows.get(row)[i];
                line.add(Describe.quote(column.name()) + ": " + json(value, column.type()));
                if (value instanceof StringData string && !Describe.isValid(string)) {
                    text.append(
                            "-- In row %d, %s is the invalid %s.\n"
                                    .formatted(
                                            row,
                                            column.name(),
                                            Describe.value(value, column.type())));
                }
            }
            lines.append(line.toString().replace("'", "''"));
        }
        text.append(
                "CREATE TABLE t (%s) WITH ('connector' = 'inline', 'rows' = '\n%s');\n"
                        .formatted(schema, lines));
        query.settings()
                .options()
                .forEach(
                        (key, value) -> {
                            if (!value.equals(Settings.PLAIN.options().get(key))) {
                                text.append("SET '%s' = '%s';\n".formatted(key, value));
                            }
                        });
        return text.append("-- query: %s\n%s;\n".formatted(name, query.sql())).toString();
    }

    private static String json(Object value, LogicalType type) {
        if (value == null) {
            return "null";
        }
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR, FLOAT, DOUBLE -> Describe.quote(value.toString());
            case BINARY, VARBINARY ->
                    Describe.quote(Base64.getEncoder().encodeToString((byte[]) value));
            case DATE, TIME_WITHOUT_TIME_ZONE, TIMESTAMP_WITHOUT_TIME_ZONE ->
                    Describe.quote(Literals.timeText(value, type));
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    Describe.quote(Literals.timeText(value, type) + "Z");
            case VARIANT -> ((Variant) value).toJson();
            default ->
                    Parts.isNested(type) ? nested(Parts.of(value, type), type) : value.toString();
        };
    }

    private static String nested(List<Object> parts, LogicalType type) {
        boolean isArray = type.is(LogicalTypeRoot.ARRAY);
        StringJoiner json =
                isArray ? new StringJoiner(", ", "[", "]") : new StringJoiner(", ", "{", "}");
        for (int i = 0; i < parts.size(); i++) {
            String part = json(parts.get(i), Parts.typeAt(type, i));
            if (type instanceof RowType row) {
                json.add(Describe.quote(row.getFieldNames().get(i)) + ": " + part);
            } else if (isArray || !Types.isCollection(type)) {
                json.add(part);
            } else {
                i++;
                json.add(part + ": " + json(parts.get(i), Parts.typeAt(type, i)));
            }
        }
        return json.toString();
    }
}
