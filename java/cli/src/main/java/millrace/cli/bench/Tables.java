package millrace.cli.bench;

import java.nio.file.Path;
import java.util.List;
import millrace.cli.Script;
import millrace.cli.nexmark.EventFiles;
import millrace.cli.nexmark.EventGenerator;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.utils.EncodingUtils;

/** The tables that the queries read and write. */
final class Tables {
    private Tables() {}

    /**
     * Where events come from.
     *
     * @param format of the files in {@code folder}; both are null for the Java source of rows
     */
    record Events(long count, String format, String folder) implements Inputs {
        static Events ofRows(long count) {
            return new Events(count, null, null);
        }

        /** Writes the files, unless {@code cache} has them. */
        static Events ofFiles(long count, String format, Path cache) throws Exception {
            EventFiles files = new EventFiles(format, eventType(), EventGenerator::new);
            return new Events(
                    count, format, files.provide(cache, count, Bench::announce).toString());
        }

        @Override
        public void create(TableEnvironment tables, boolean staysOpen) {
            String schema =
                    (Query.resource("schema.sql") + Query.resource("orders.sql"))
                            .replace("${events}", Long.toString(count))
                            .replace("${connector}", connector(staysOpen));
            run(tables, schema);
        }

        private String connector(boolean staysOpen) {
            if (folder == null) {
                return "'connector' = 'nexmark', 'events' = '%s', 'stays-open' = '%s'"
                        .formatted(count, staysOpen);
            }
            return "'connector' = 'filesystem', 'format' = '%s', 'path' = '%s'%s"
                    .formatted(
                            format,
                            EncodingUtils.escapeSingleQuotes(folder),
                            staysOpen ? ", 'source.monitor-interval' = '1 h'" : "");
        }
    }

    static void run(TableEnvironment tables, String script) {
        Script.split(script).forEach(statement -> tables.executeSql(statement.sql()));
    }

    private static DataType eventType() {
        String connector = Events.ofRows(0).connector(false);
        String script = Query.resource("schema.sql").replace("${connector}", connector);
        return physicalType(script, "events");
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
