package millrace.iceberg.adapter;

import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import millrace.runtime.NativeLibrary;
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
        Set<Integer> keys = Members.read(stock, "equalityFieldIds");
        if (keys != null && !keys.isEmpty()) {
            throw new Declined("the table has a primary key");
        }
        Object files = Members.read(stock, "fileWriterFactory");
        Table table = Members.read(files, "table");
        if (!(table.encryption() instanceof PlaintextEncryptionManager)) {
            throw new Declined("the table is encrypted");
        }
        Map<String, String> properties = new HashMap<>(table.properties());
        properties.putAll(Members.read(files, "writerProperties"));
        layout = new FileLayout(schema, type, declared, properties, "dataContext");
        metrics = MetricsConfig.forTable(table);

        // What a task will look for.
        new FileStatistics(layout, metrics);
        new Partitioner(this);
        refresher();
        names();
        tables();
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
        Members.call(refresher(), stock);
        return tables().get().io();
    }

    private Supplier<Table> tables() {
        return Members.read(stock, "tableSupplier");
    }

    private static Method refresher() {
        return Members.method(RowDataTaskWriterFactory.class, "refreshTable");
    }
}
