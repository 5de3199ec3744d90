package millrace.cli.bench;

import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

/**
 * A job from topic to topic, as it is sent to an engine's JVM.
 *
 * @param inputs the statements that declare what the query reads
 * @param sink all options of the table that it writes
 * @param options Flink's options for this job alone
 */
record KafkaJob(
        Query query,
        String inputs,
        Map<String, String> sink,
        Map<String, String> options,
        boolean timed)
        implements EngineJob {

    @Override
    public String prepare(TableEnvironment tables) {
        options.forEach(tables.getConfig()::set);
        Tables.run(tables, inputs);
        List<String> key = query.key().map(names -> List.of(names.split(", "))).orElse(List.of());
        TableDescriptor.Builder results = TableDescriptor.forConnector(sink.get("connector"));
        sink.forEach(results::option);
        tables.createTable(
                "results", results.schema(Tables.sinkSchema(tables, query, key)).build());
        return query.insert();
    }
}
