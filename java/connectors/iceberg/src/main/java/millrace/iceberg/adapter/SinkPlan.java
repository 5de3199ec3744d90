package millrace.iceberg.adapter;

import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import millrace.runtime.NativeLibrary;
import millrace.runtime.PrivateMethod;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;
import org.apache.iceberg.flink.sink.RowDataTaskWriterFactory;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileWriterFactory;
import org.apache.iceberg.io.OutputFileFactory;

/** What a sink writes, as Iceberg's RowDataTaskWriterFactory has it. That still names the files. */
final class SinkPlan implements Serializable {
    private static final long serialVersionUID = 1L;

    final String buildId = NativeLibrary.buildId();
    final String tableName;
    final Schema schema;
    final PartitionSpec spec;
    final long targetFileBytes;

    /** Of the batches. */
    final RowType type;

    /** Of the table, as the job declared it. */
    final RowType declared;

    final FileLayout layout;

    /** The ids of the primary key's fields, and the files that delete by them; or null. */
    final Set<Integer> keys;

    final FileLayout deleteLayout;

    final MetricsConfig metrics;

    private final RowDataTaskWriterFactory stock;

    SinkPlan(String tableName, RowDataTaskWriterFactory stock, RowType type) {
        this.tableName = tableName;
        this.stock = stock;
        this.type = type;
        schema = Members.read(stock, "schema");
        spec = Members.read(stock, "spec");
        declared = Members.read(stock, "flinkSchema");
        targetFileBytes = Members.read(stock, "targetFileSizeBytes");

        FileFormat format = Members.read(stock, "format");
        if (format != FileFormat.PARQUET) {
            throw new Declined("the format " + format + " has no native file writer");
        }
        Object files = Members.read(stock, "fileWriterFactory");
        Table table = Members.read(files, "table");
        if (!(table.encryption() instanceof PlaintextEncryptionManager)) {
            throw new Declined("the table is encrypted");
        }
        Map<String, String> properties = new HashMap<>(table.properties());
        properties.putAll(Members.read(files, "writerProperties"));
        layout = new FileLayout(schema, type, declared, properties, "dataContext");
        Set<Integer> equalityFields = Members.read(stock, "equalityFieldIds");
        keys = equalityFields == null || equalityFields.isEmpty() ? null : equalityFields;
        deleteLayout = keys == null ? null : deleteLayout(files, properties);
        metrics = MetricsConfig.forTable(table);

        // What a task will look for.
        new FileStatistics(layout, metrics);
        new Partitioner(this);
        refresher();
        names();
        tables();
    }

    /** An upsert deletes by the key alone, and any other change by its whole row. */
    private FileLayout deleteLayout(Object files, Map<String, String> properties) {
        Schema deleted = Members.read(files, "equalityDeleteRowSchema");
        RowType taken = Members.read(files, "equalityDeleteInputSchema");
        boolean upsert = Members.read(stock, "upsert");
        FileLayout deletes =
                new FileLayout(deleted, upsert ? taken : type, taken, properties, "deleteContext");
        deletes.spec.footer.put("delete-type", "equality");
        deletes.spec.footer.put(
                "delete-field-ids",
                keys.stream().map(String::valueOf).collect(Collectors.joining(", ")));
        return deletes;
    }

    /** That of a partition field's source among the columns, or -1 if it is nested. */
    int positionOf(PartitionField field) {
        return schema.columns().indexOf(schema.findField(field.sourceId()));
    }

    /** In a task, once. */
    void initialize(int subtask, int attempt) {
        stock.initialize(subtask, attempt);
    }

    OutputFileFactory names() {
        return Members.read(stock, "outputFileFactory");
    }

    /** Reloads the table if its table-refresh-interval has passed, which renews credentials. */
    FileIO refreshedIo() {
        PrivateMethod.invoke(refresher(), stock);
        return tables().get().io();
    }

    /** Gives Iceberg's own writers of changes other writers of files. */
    RowDataTaskWriterFactory withFiles(UnaryOperator<FileWriterFactory<RowData>> change) {
        Members.field(RowDataTaskWriterFactory.class, "fileWriterFactory")
                .set(stock, change.apply(Members.read(stock, "fileWriterFactory")));
        return stock;
    }

    private Supplier<Table> tables() {
        return Members.read(stock, "tableSupplier");
    }

    private static Method refresher() {
        return Members.method(RowDataTaskWriterFactory.class, "refreshTable");
    }
}
