package millrace.files;

import java.io.Serializable;
import java.util.Queue;
import millrace.runtime.PrivateField;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;

/**
 * Flink's JSON decoder for a table: its settings, and the judge of every line that C++ is unsure
 * of. Its classes are not named, since flink-json may lie in the job's jar.
 */
final class JsonFormat implements Serializable {
    private static final long serialVersionUID = 1L;

    private final DeserializationSchema<RowData> schema;
    private final boolean failsOnMissingField;
    private final boolean hasIsoTimestamps;

    private transient boolean opened;

    JsonFormat(DeserializationSchema<RowData> schema) {
        this.schema = schema;
        failsOnMissingField = PrivateField.read(schema, "failOnMissingField", Boolean.class);
        hasIsoTimestamps =
                PrivateField.read(schema, "timestampFormat", Enum.class).name().equals("ISO_8601");
    }

    RowType rowType() {
        return ((InternalTypeInfo<RowData>) schema.getProducedType()).toRowType();
    }

    boolean failsOnMissingField() {
        return failsOnMissingField;
    }

    boolean hasIsoTimestamps() {
        return hasIsoTimestamps;
    }

    /** Adds the line's rows to {@code rows}. */
    void decode(byte[] line, Queue<RowData> rows) throws Exception {
        if (!opened) {
            schema.open(null); // Neither JSON decoder looks at its context.
            opened = true;
        }
        schema.deserialize(
                line,
                new Collector<>() {
                    @Override
                    public void collect(RowData row) {
                        rows.add(row);
                    }

                    @Override
                    public void close() {}
                });
    }
}
