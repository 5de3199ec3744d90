package millrace.cli.bench;

import java.nio.file.Path;
import java.util.function.Supplier;
import millrace.cli.nexmark.Clicks;
import millrace.cli.nexmark.EventFiles;
import millrace.cli.nexmark.Generator;
import millrace.cli.nexmark.ShopChanges;
import millrace.cli.nexmark.WideRows;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.utils.EncodingUtils;

/**
 * The JSON files of a held-out workload. These show whether gains on Nexmark are general, so nobody
 * profiles them or tunes for them.
 *
 * @param script declares the tables, each with its name in the place of its path until it has files
 */
record HeldOutFiles(long count, String script) implements Inputs {
    /** A wide row has about as many bytes as so many events of Nexmark. */
    private static final int EVENTS_PER_WIDE_ROW = 10;

    /** Writes the files, unless {@code cache} has them. */
    static HeldOutFiles provide(String workload, long events, Path cache) throws Exception {
        String script = Query.resource("held-out/tables/" + workload + ".sql");
        return switch (workload) {
            case "orders" ->
                    new HeldOutFiles(0, script)
                            .with("orders", events, () -> new ShopChanges()::orderChange, cache)
                            .with(
                                    "customers",
                                    events / ShopChanges.ORDER_CHANGES_PER_CUSTOMER_CHANGE,
                                    () -> new ShopChanges()::customerChange,
                                    cache);
            case "sessions" ->
                    new HeldOutFiles(0, script).with("clicks", events, Clicks::new, cache);
            default ->
                    new HeldOutFiles(0, script.replace("${attributes}", WideRows.attributes()))
                            .with("wide", events / EVENTS_PER_WIDE_ROW, WideRows::new, cache);
        };
    }

    @Override
    public void create(TableEnvironment tables, boolean staysOpen) {
        Tables.run(tables, script);
    }

    private HeldOutFiles with(String table, long rows, Supplier<Generator> generators, Path cache)
            throws Exception {
        DataType row = Tables.physicalType(script, table);
        DataType line = script.contains("'debezium-json'") ? debeziumMessage(row) : row;
        long atLeastOne = Math.max(1, rows);
        Path folder =
                new EventFiles("json", line, generators)
                        .provide(cache, atLeastOne, Bench::announce);
        String path = EncodingUtils.escapeSingleQuotes(folder.toString());
        return new HeldOutFiles(count + atLeastOne, script.replace("${" + table + "}", path));
    }

    private static DataType debeziumMessage(DataType row) {
        DataType source =
                DataTypes.ROW(
                        DataTypes.FIELD("db", DataTypes.STRING()),
                        DataTypes.FIELD("table", DataTypes.STRING()),
                        DataTypes.FIELD("lsn", DataTypes.BIGINT()));
        return DataTypes.ROW(
                DataTypes.FIELD("before", row.nullable()),
                DataTypes.FIELD("after", row.nullable()),
                DataTypes.FIELD("source", source),
                DataTypes.FIELD("op", DataTypes.STRING()),
                DataTypes.FIELD("ts_ms", DataTypes.BIGINT()));
    }
}
