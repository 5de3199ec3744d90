package millrace.tests.connectors;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonRowDataDeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** The 'inline' connector: JSON lines in the DDL, each of which may start with its kind. */
public final class InlineTable extends PlayedTable {
    private static final ConfigOption<String> ROWS =
            ConfigOptions.key("rows").stringType().noDefaultValue();

    @Override
    public String factoryIdentifier() {
        return "inline";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(ROWS);
    }

    @Override
    Rows rows(RowType type, ReadableConfig options) {
        return new JsonLines(
                type,
                options.get(ROWS).lines().map(String::strip).filter(s -> !s.isEmpty()).toList());
    }

    private static final class JsonLines implements Rows {
        private final RowType type;
        private final List<String> lines;
        private transient DeserializationSchema<RowData> json;

        JsonLines(RowType type, List<String> lines) {
            this.type = type;
            this.lines = lines;
        }

        @Override
        public int size() {
            return lines.size();
        }

        @Override
        public RowKind kind(int index) {
            return Arrays.stream(RowKind.values())
                    .filter(kind -> lines.get(index).startsWith(kind.shortString()))
                    .findFirst()
                    .orElse(RowKind.INSERT);
        }

        @Override
        public RowData get(int index) {
            String line = lines.get(index);
            try {
                if (json == null) {
                    json =
                            new JsonRowDataDeserializationSchema(
                                    type,
                                    InternalTypeInfo.of(type),
                                    false,
                                    false,
                                    TimestampFormat.SQL);
                    json.open(null);
                }
                String object = line.substring(line.indexOf('{'));
                RowData row = json.deserialize(object.getBytes(StandardCharsets.UTF_8));
                row.setRowKind(kind(index));
                return row;
            } catch (Exception e) {
                throw new IllegalArgumentException("bad inline row: " + line + " (" + e + ")");
            }
        }
    }
}
