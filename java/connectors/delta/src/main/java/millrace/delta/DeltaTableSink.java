package millrace.delta;

import java.util.Map;
import millrace.delta.sink.DeltaSink;
import millrace.delta.sink.WriteOptions;
import millrace.delta.table.DeltaException;
import millrace.delta.table.TableLocation;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** A Delta table as the target of an INSERT. */
final class DeltaTableSink implements DynamicTableSink, SupportsPartitioning {
    /** Why C++ cannot write its files, or null. */
    final String nativeRefusal;

    private final TableLocation location;
    private final WriteOptions options;
    private final Integer parallelism;

    DeltaTableSink(
            TableLocation location,
            WriteOptions options,
            Integer parallelism,
            String nativeRefusal) {
        this.nativeRefusal = nativeRefusal;
        this.location = location;
        this.options = options;
        this.parallelism = parallelism;
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        if (requested.containsOnly(RowKind.INSERT)) {
            return ChangelogMode.insertOnly();
        }
        if (!options.upserts()) {
            throw new DeltaException(
                    "The query updates or deletes rows. To write it to the Delta table at %s,"
                            + " declare a PRIMARY KEY.",
                    location);
        }
        return FlinkLine.V1_20.isRunning() ? ChangelogMode.upsert() : ChangelogMode.upsert(false);
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        Sink<?> sink = new DeltaSink(location, options, context.isBounded());
        @SuppressWarnings("unchecked") // It takes batches too.
        Sink<RowData> ofRows = (Sink<RowData>) sink;
        return SinkV2Provider.of(ofRows, parallelism);
    }

    /** The planner puts those values into the rows. */
    @Override
    public void applyStaticPartition(Map<String, String> partition) {}

    @Override
    public DynamicTableSink copy() {
        return new DeltaTableSink(location, options, parallelism, nativeRefusal);
    }

    @Override
    public String asSummaryString() {
        return DeltaTableFactory.IDENTIFIER;
    }
}
