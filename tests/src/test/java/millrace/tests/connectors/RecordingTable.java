package millrace.tests.connectors;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.RuntimeConverter;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.DynamicTableSink.DataStructureConverter;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;

/** The 'recording' connector: a sink of any changelog into a {@link Recording} in this JVM. */
public final class RecordingTable implements DynamicTableSinkFactory {
    private static final ConfigOption<String> ID =
            ConfigOptions.key("id").stringType().noDefaultValue();

    @Override
    public String factoryIdentifier() {
        return "recording";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(ID);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
        helper.validate();
        return new Table(helper.getOptions().get(ID), context.getPhysicalRowDataType());
    }

    private static final class Table implements DynamicTableSink, SupportsWritingMetadata {
        private final String id;
        private DataType type;

        Table(String id, DataType type) {
            this.id = id;
            this.type = type;
        }

        @Override
        public Map<String, DataType> listWritableMetadata() {
            return Map.of("note", DataTypes.STRING());
        }

        @Override
        public void applyWritableMetadata(List<String> keys, DataType consumed) {
            type = consumed;
        }

        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return requested;
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            return SinkV2Provider.of(new Recorder(id, context.createDataStructureConverter(type)));
        }

        @Override
        public DynamicTableSink copy() {
            return new Table(id, type);
        }

        @Override
        public String asSummaryString() {
            return "recording";
        }
    }

    private record Recorder(String id, DataStructureConverter converter) implements Sink<RowData> {
        @Override
        public SinkWriter<RowData> createWriter(WriterInitContext context) {
            converter.open(RuntimeConverter.Context.create(getClass().getClassLoader()));
            Recording recording = Recording.find(id);
            int subtask = context.getTaskInfo().getIndexOfThisSubtask();
            // With object reuse, Flink lets a sink keep only a copy.
            UnaryOperator<RowData> keep =
                    context.isObjectReuseEnabled()
                            ? context.<RowData>createInputSerializer()::copy
                            : UnaryOperator.identity();
            return new SinkWriter<>() {
                @Override
                public void write(RowData row, SinkWriter.Context record) {
                    RowData kept = keep.apply(row);
                    recording.add(
                            new Recording.Change(
                                    () -> (Row) converter.toExternal(kept),
                                    record.timestamp(),
                                    subtask));
                }

                @Override
                public void writeWatermark(Watermark watermark) {
                    recording.add(new Recording.Watermark(watermark.getTimestamp()));
                }

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public void close() {}
            };
        }
    }
}
