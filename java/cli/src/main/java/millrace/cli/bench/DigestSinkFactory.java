package millrace.cli.bench;

import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.cli.SinkChanges;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.types.logical.RowType;

/**
 * The connector {@code digest}, with the options {@code key} and {@code total} of {@link Query}.
 *
 * <p>With a key it declines UPDATE_BEFORE, as the blackhole does, so that the plan that is checked
 * is the plan that is timed.
 */
public final class DigestSinkFactory implements DynamicTableSinkFactory {
    /** Where the sinks write. They run in this JVM, one job at a time. */
    private static volatile Digest current;

    static Digest startDigest() {
        current = new Digest();
        return current;
    }

    static Digest current() {
        return current;
    }

    @Override
    public String factoryIdentifier() {
        return "digest";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        Map<String, String> options = context.getCatalogTable().getOptions();
        return new DigestSink(
                (RowType) context.getPhysicalRowDataType().getLogicalType(),
                options.containsKey("key") ? List.of(options.get("key").split(", ")) : List.of(),
                options.get("total"));
    }

    private record DigestSink(RowType type, List<String> key, String total)
            implements DynamicTableSink, Sink<RowData> {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return SinkChanges.accepted(requested, !key.isEmpty());
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            return SinkV2Provider.of(this);
        }

        @Override
        public SinkWriter<RowData> createWriter(WriterInitContext context) {
            return new DigestWriter(current, type, key, total);
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "Digest";
        }
    }
}
