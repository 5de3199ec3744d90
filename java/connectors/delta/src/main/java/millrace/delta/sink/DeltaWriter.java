package millrace.delta.sink;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import millrace.delta.table.DataFile;
import millrace.delta.table.TableLayout;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.apache.flink.table.data.RowData;

/** One subtask of a {@link DeltaSink}. */
final class DeltaWriter implements CommittingSinkWriter<Object, Written> {
    private final String name;
    private final TableLayout layout;
    private final List<String> primaryKey;
    private final Destination destination;
    private final SinkWriterMetricGroup metrics;

    private long transaction;

    DeltaWriter(
            String name,
            TableLayout layout,
            List<String> primaryKey,
            Destination destination,
            SinkWriterMetricGroup metrics) {
        this.name = name;
        this.layout = layout;
        this.primaryKey = primaryKey;
        this.destination = destination;
        this.metrics = metrics;
    }

    @Override
    public void write(Object element, Context context) throws IOException {
        if (!(element instanceof BatchRef)) {
            destination.write((RowData) element);
            metrics.getNumRecordsSendCounter().inc();
            return;
        }
        BatchRef batch = (BatchRef) element;
        metrics.getIOMetricGroup().getNumRecordsInCounter().inc(batch.size() - 1);
        if (batch.size() > 0) {
            destination.write(batch);
            metrics.getNumRecordsSendCounter().inc(batch.size());
        }
    }

    @Override
    public void flush(boolean endOfInput) {}

    @Override
    public Collection<Written> prepareCommit() throws IOException {
        List<DataFile> files = destination.finish();
        files.forEach(file -> metrics.getNumBytesSendCounter().inc(file.size));
        return files.isEmpty()
                ? List.of()
                : List.of(new Written(name, ++transaction, layout, primaryKey, files));
    }

    @Override
    public void close() throws IOException {
        destination.close();
    }
}
