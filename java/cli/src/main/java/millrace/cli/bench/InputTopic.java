package millrace.cli.bench;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.cli.nexmark.Bid;
import millrace.cli.nexmark.EventGenerator;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.utils.EncodingUtils;

/**
 * A topic that jobs read: its table, and its messages as Flink's own format writes them. It has a
 * partition for each reader of {@link EventGenerator}, and so the same order of rows as the files.
 *
 * @param table {@code events} or {@code bids}
 */
record InputTopic(String name, String table, String format) {
    private static final int PLACED = 6;

    static InputTopic ofEvents(String name) {
        return new InputTopic(name, "events", "json");
    }

    static InputTopic ofBids(String name, String format) {
        return new InputTopic(name, "bids", format);
    }

    /** The table options that choose and set up the format. */
    Map<String, String> formatOptions() {
        Map<String, String> options = new HashMap<>(Map.of("format", format));
        ownFormatOptions().forEach((key, value) -> options.put(format + "." + key, value));
        return options;
    }

    /** The statements that declare its table, with these options of the connector. */
    String script(Map<String, String> connectorOptions) {
        Map<String, String> options = new HashMap<>(connectorOptions);
        options.putAll(formatOptions());
        options.put("topic", name);
        return declaration(options);
    }

    /** Where the first {@code count} messages end, as the connector's options spell offsets. */
    static String offsetsAfter(long count) {
        return IntStream.range(0, EventGenerator.READERS)
                .mapToObj(p -> "partition:" + p + ",offset:" + EventGenerator.shareOf(p, count))
                .collect(Collectors.joining(";"));
    }

    /** Gives the message of each number. For one thread. */
    LongFunction<byte[]> messages() throws Exception {
        DataType type = Tables.physicalType(declaration(Map.of("connector", "datagen")), table);
        SerializationSchema<RowData> encoder =
                FactoryUtil.discoverFactory(
                                getClass().getClassLoader(),
                                SerializationFormatFactory.class,
                                format)
                        .createEncodingFormat(null, Configuration.fromMap(ownFormatOptions()))
                        .createRuntimeEncoder(null, type);
        encoder.open(null);
        EventGenerator generator = new EventGenerator();
        return number ->
                encoder.serialize(holdsEvents() ? generator.event(number) : bid(generator, number));
    }

    private String declaration(Map<String, String> options) {
        return Query.resource(holdsEvents() ? "schema.sql" : "kafka/bids.sql")
                .replace("${time}", hasTimestamps() ? "TIMESTAMP(3)" : "BIGINT")
                .replace("${connector}", withClause(options));
    }

    private RowData bid(EventGenerator generator, long id) {
        GenericRowData bid = generator.numberedBid(id);
        if (!hasTimestamps()) {
            bid.setField(PLACED, bid.getTimestamp(PLACED, 3).getMillisecond());
        }
        return bid;
    }

    private boolean holdsEvents() {
        return table.equals("events");
    }

    private boolean hasTimestamps() {
        return !format.equals("protobuf");
    }

    private Map<String, String> ownFormatOptions() {
        return format.equals("protobuf")
                ? Map.of("message-class-name", Bid.class.getName())
                : Map.of();
    }

    private static String withClause(Map<String, String> options) {
        return options.entrySet().stream()
                .map(option -> quoted(option.getKey()) + " = " + quoted(option.getValue()))
                .collect(Collectors.joining(", "));
    }

    private static String quoted(String text) {
        return "'" + EncodingUtils.escapeSingleQuotes(text) + "'";
    }
}
