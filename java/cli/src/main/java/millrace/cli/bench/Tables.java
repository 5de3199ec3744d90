package millrace.cli.bench;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import millrace.cli.Script;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.utils.EncodingUtils;

/** The tables that the queries read and write. */
final class Tables {
    private Tables() {}

    /**
     * Where events come from.
     *
     * @param jsonFolder null for the Java source of rows
     */
    record Events(long count, String jsonFolder) implements Serializable {
        /** A source that stays open lets windows of processing time end. */
        String connector(boolean staysOpen) {
            if (jsonFolder == null) {
                return "'connector' = 'nexmark', 'events' = '%s', 'stays-open' = '%s'"
                        .formatted(count, staysOpen);
            }
            return "'connector' = 'filesystem', 'format' = 'json', 'path' = '%s'%s"
                    .formatted(
                            EncodingUtils.escapeSingleQuotes(jsonFolder),
                            staysOpen ? ", 'source.monitor-interval' = '1 h'" : "");
        }
    }

    static void createInputs(TableEnvironment tables, Events events, boolean staysOpen) {
        String schema =
                (Query.resource("schema.sql") + Query.resource("orders.sql"))
                        .replace("${events}", Long.toString(events.count()))
                        .replace("${connector}", events.connector(staysOpen));
        run(tables, schema);
    }

    static void run(TableEnvironment tables, String script) {
        Script.split(script).forEach(statement -> tables.executeSql(statement.sql()));
    }

    static RowType eventType() {
        String connector = new Events(0, null).connector(false);
        String script = Query.resource("schema.sql").replace("${connector}", connector);
        return (RowType) physicalType(script, "events").getLogicalType();
    }

    /** Of a table that the script declares. */
    static DataType physicalType(String script, String table) {
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        run(tables, script);
        return tables.from(table).getResolvedSchema().toPhysicalRowDataType();
    }

    static TableDescriptor.Builder blackhole() {
        return TableDescriptor.forConnector("blackhole");
    }

    static TableDescriptor.Builder digest(Query query) {
        TableDescriptor.Builder sink = TableDescriptor.forConnector("digest");
        query.key().ifPresent(key -> sink.option("key", key));
        query.total().ifPresent(total -> sink.option("total", total));
        return sink;
    }

    static TableDescriptor.Builder csvFiles(Path folder) {
        return TableDescriptor.forConnector("filesystem")
                .partitionedBy("dt", "hm")
                .format("csv")
                .option("path", folder.toString())
                .option("sink.partition-commit.trigger", "partition-time")
                .option("sink.partition-commit.delay", "1 min")
                .option("sink.partition-commit.policy.kind", "success-file")
                .option("partition.time-extractor.timestamp-pattern", "$dt $hm:00")
                .option("sink.rolling-policy.rollover-interval", "1 min")
                .option("sink.rolling-policy.check-interval", "1 min");
    }

    /**
     * The query's columns as a user would declare them: nullable outside a primary key, and none a
     * time attribute.
     */
    static Schema sinkSchema(TableEnvironment tables, Query query, List<String> primaryKey) {
        Schema.Builder schema = Schema.newBuilder();
        for (var column : tables.sqlQuery(query.sql()).getResolvedSchema().getColumns()) {
            boolean isKey = primaryKey.contains(column.getName());
            LogicalType type = column.getDataType().getLogicalType().copy(!isKey);
            schema.column(column.getName(), type.asSerializableString());
        }
        if (!primaryKey.isEmpty()) {
            schema.primaryKey(primaryKey);
        }
        return schema.build();
    }
}
