package millrace.cli.verify;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import millrace.cli.SinkChanges;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;

/**
 * The sink that takes the place of a job's own. Each subtask writes its changes to a file, in
 * Flink's binary form, which costs the job least.
 */
public final class RecordingSinkFactory implements DynamicTableSinkFactory {
    static final String NAME = "millrace-verify";
    static final ConfigOption<String> FOLDER =
            ConfigOptions.key("folder").stringType().noDefaultValue();

    @Override
    public String factoryIdentifier() {
        return NAME;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(FOLDER);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return new Table(
                new ToFiles(
                        context.getCatalogTable().getOptions().get(FOLDER.key()),
                        (RowType) context.getPhysicalRowDataType().getLogicalType()),
                context.getPrimaryKeyIndexes().length > 0);
    }

    private record Table(ToFiles sink, boolean keyed)
            implements DynamicTableSink, SupportsPartitioning {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return SinkChanges.accepted(requested, keyed);
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            return SinkV2Provider.of(sink);
        }

        /** The planner puts those values into the rows too. */
        @Override
        public void applyStaticPartition(Map<String, String> partition) {}

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return NAME;
        }
    }

    private record ToFiles(String folder, RowType type) implements Sink<RowData> {
        @Override
        public SinkWriter<RowData> createWriter(WriterInitContext context) throws IOException {
            Path file = Path.of(folder, "" + context.getTaskInfo().getIndexOfThisSubtask());
            BufferedOutputStream out =
                    new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
            RowDataSerializer serializer = new RowDataSerializer(type);
            DataOutputSerializer bytes = new DataOutputSerializer(256);
            return new SinkWriter<>() {
                @Override
                public void write(RowData row, SinkWriter.Context unused) throws IOException {
                    bytes.clear();
                    serializer.serialize(row, bytes);
                    out.write(bytes.getSharedBuffer(), 0, bytes.length());
                }

                @Override
                public void flush(boolean endOfInput) throws IOException {
                    out.flush();
                }

                @Override
                public void close() throws IOException {
                    out.close();
                }
            };
        }
    }
}
