package millrace.tests.rigging;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.formats.json.debezium.DebeziumJsonFormatFactory;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.DataType;

/** The format 'rigged': debezium-json, which is slow to write under {@link Switch#SLOW_SINK}. */
public final class RiggedFormat extends DebeziumJsonFormatFactory {
    private static final ConfigOption<String> SWITCHES =
            ConfigOptions.key("switches").stringType().noDefaultValue();

    /** For a table's WITH clause. */
    public static String options(Path switches) {
        return "'format' = 'rigged', 'rigged.switches' = '%s'".formatted(switches);
    }

    @Override
    public String factoryIdentifier() {
        return "rigged";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(SWITCHES);
    }

    @Override
    public EncodingFormat<SerializationSchema<RowData>> createEncodingFormat(
            DynamicTableFactory.Context table, ReadableConfig options) {
        var format = super.createEncodingFormat(table, options);
        return new EncodingFormat<>() {
            @Override
            public SerializationSchema<RowData> createRuntimeEncoder(
                    DynamicTableSink.Context sink, DataType type) {
                return new Encoder(format.createRuntimeEncoder(sink, type), options.get(SWITCHES));
            }

            @Override
            public ChangelogMode getChangelogMode() {
                return format.getChangelogMode();
            }
        };
    }

    private record Encoder(SerializationSchema<RowData> json, String switches)
            implements SerializationSchema<RowData> {
        @Override
        public void open(InitializationContext context) throws Exception {
            json.open(context);
        }

        @Override
        public byte[] serialize(RowData row) {
            if (Switch.SLOW_SINK.isOn(Path.of(switches))) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
            }
            return json.serialize(row);
        }
    }
}
