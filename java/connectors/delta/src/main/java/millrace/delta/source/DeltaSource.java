package millrace.delta.source;

import java.io.IOException;
import millrace.delta.table.Condition;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.TableLocation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** A Delta table's rows, read by Java. */
public final class DeltaSource implements Source<RowData, DeltaSplit, Discovery> {
    private static final long serialVersionUID = 1L;

    final TableLocation location;
    final RowType type;
    final Condition condition;
    private final ScanOptions options;

    public DeltaSource(
            TableLocation location, ScanOptions options, RowType type, Condition condition) {
        this.location = location;
        this.options = options;
        this.type = type;
        this.condition = condition;
    }

    @Override
    public Boundedness getBoundedness() {
        return options.mode == ScanOptions.Mode.SNAPSHOT
                ? Boundedness.BOUNDED
                : Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<RowData, DeltaSplit> createReader(SourceReaderContext context)
            throws IOException {
        DeltaTable table = location.open(context.getUserCodeClassLoader().asClassLoader());
        return new DeltaReader<>(split -> new RowCursor(table, type, split), context);
    }

    @Override
    public SplitEnumerator<DeltaSplit, Discovery> createEnumerator(
            SplitEnumeratorContext<DeltaSplit> context) throws IOException {
        return restoreEnumerator(context, null);
    }

    @Override
    public SplitEnumerator<DeltaSplit, Discovery> restoreEnumerator(
            SplitEnumeratorContext<DeltaSplit> context, Discovery state) throws IOException {
        // Flink makes the job's loader the context's for this call.
        DeltaTable table = location.open(Thread.currentThread().getContextClassLoader());
        SplitFinder finder = new SplitFinder(table, options, type, condition);
        return new DeltaEnumerator(context, finder, options, state);
    }

    @Override
    public SimpleVersionedSerializer<DeltaSplit> getSplitSerializer() {
        return DeltaSplit.SERIALIZER;
    }

    @Override
    public SimpleVersionedSerializer<Discovery> getEnumeratorCheckpointSerializer() {
        return Discovery.SERIALIZER;
    }
}
