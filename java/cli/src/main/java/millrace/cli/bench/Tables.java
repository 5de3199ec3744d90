package millrace.cli.bench;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.Optional;
import millrace.cli.Script;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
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
        Script.split(schema).forEach(statement -> tables.executeSql(statement.sql()));
    }

    static RowType eventType() {
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        createInputs(tables, new Events(0, null), false);
        return (RowType)
                tables.from("events").getResolvedSchema().toPhysicalRowDataType().getLogicalType();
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
    static Schema sinkSchema(TableEnvironment tables, Query query) {
        Schema.Builder schema = Schema.newBuilder();
        for (var column : tables.sqlQuery(query.sql()).getResolvedSchema().getColumns()) {
            boolean isKey = query.primaryKey().equals(Optional.of(column.getName()));
            LogicalType type = column.getDataType().getLogicalType().copy(!isKey);
            schema.column(column.getName(), type.asSerializableString());
        }
        query.primaryKey().ifPresent(schema::primaryKey);
        return schema.build();
    }
}
