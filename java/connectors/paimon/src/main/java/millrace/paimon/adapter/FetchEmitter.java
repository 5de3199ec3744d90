package millrace.paimon.adapter;

import java.io.IOException;
import java.util.stream.IntStream;
import millrace.columnar.Conventions;
import millrace.columnar.ParquetScan;
import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchSlicer;
import millrace.runtime.edge.BatchView;
import millrace.runtime.operator.SourceSpec;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.IOUtils;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.flink.FlinkRowData;
import org.apache.paimon.flink.LogicalTypeConversion;
import org.apache.paimon.flink.NestedProjectedRowData;
import org.apache.paimon.flink.source.FileStoreSourceSplitState;
import org.apache.paimon.types.RowType;

/**
 * The task's half of a reader, and the owner of its native memory. As in Paimon, a split's position
 * is the number of rows that it has given, and a batch is emitted whole.
 */
final class FetchEmitter
        implements RecordEmitter<Fetch, Object, FileStoreSourceSplitState>,
                BatchSourceReader.Decoding {
    private final RowType readType;
    private final NestedProjectedRowData nested;
    private final SourceSpec spec;
    private final SourceReaderMetricGroup metrics;
    private final Counter rowsIn;

    private volatile ParquetScan scan;
    private BatchView view;
    private BatchSlicer slicer;

    FetchEmitter(
            RowType readType,
            NestedProjectedRowData nested,
            SourceSpec spec,
            SourceReaderMetricGroup metrics) {
        this.readType = readType;
        this.nested = NestedProjectedRowData.copy(nested);
        this.spec = spec;
        this.metrics = metrics;
        rowsIn = metrics.getIOMetricGroup().getNumRecordsInCounter();
    }

    @Override
    public void open() throws IOException {
        // A nested projection has already cut the type down to what the query names.
        scan =
                new ParquetScan(
                        LogicalTypeConversion.toLogicalType(readType),
                        nested == null ? spec.demand() : BatchBuilder.EVERYTHING,
                        spec.batchSize(),
                        Conventions.PAIMON);
        scan.report(metrics);
        view =
                new BatchView(
                        nested != null
                                ? nested.getProjectedFields()
                                : IntStream.range(0, readType.getFieldCount())
                                        .mapToObj(field -> new int[] {field})
                                        .toArray(int[][]::new));
        slicer = new BatchSlicer();
    }

    ParquetScan scan() {
        return scan;
    }

    @Override
    public void emitRecord(Fetch fetch, SourceOutput<Object> to, FileStoreSourceSplitState split)
            throws IOException {
        long count = fetch.rows == null ? emitBatch(fetch, to) : emitRows(fetch, to);
        split.setPosition(
                new RecordAndPosition<>(
                        null, CheckpointedPosition.NO_OFFSET, split.recordsToSkip() + count));
    }

    private long emitBatch(Fetch fetch, SourceOutput<Object> to) {
        int count = fetch.count();
        to.collect(
                count == 0
                        ? BatchSourceReader.NOTHING
                        : view.of(slicer.slice(fetch.batch(), 0, count), fetch.timestamp));
        return count;
    }

    private long emitRows(Fetch fetch, SourceOutput<Object> to) throws IOException {
        long count = 0;
        while (fetch.limiter == null || !fetch.limiter.reachLimit()) {
            InternalRow next = fetch.rows.next();
            if (next == null) {
                break;
            }
            if (fetch.limiter != null) {
                fetch.limiter.increment();
            }
            // Flink has counted the fetch as one record.
            if (count++ > 0) {
                rowsIn.inc();
            }
            RowData row = new FlinkRowData(next);
            to.collect(nested == null ? row : nested.replaceRow(row), fetch.timestamp);
        }
        return count;
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(slicer, view, scan);
    }
}
