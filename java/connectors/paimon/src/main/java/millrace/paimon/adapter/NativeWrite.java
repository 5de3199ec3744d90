package millrace.paimon.adapter;

import java.io.IOException;
import java.util.List;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.OperatorMetricGroup;
import org.apache.flink.util.IOUtils;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.flink.sink.Committable;
import org.apache.paimon.flink.sink.StoreSinkWrite;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.operation.WriteRestore;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.SinkRecord;

/**
 * Paimon's write, which here owns a {@link NativeFormat} and may take batches. It holds nothing
 * back, so commit messages, compaction and state are Paimon's.
 */
final class NativeWrite implements StoreSinkWrite {
    private final StoreSinkWrite stock;
    private final NativeFormat format;
    private final Counter rowsIn;

    /** Null unless its rows are parcels. */
    private final BatchRouter router;

    NativeWrite(
            StoreSinkWrite stock,
            NativeFormat format,
            BatchRouter router,
            OperatorMetricGroup metrics) {
        this.stock = stock;
        this.format = format;
        this.router = router;
        rowsIn = metrics.getIOMetricGroup().getNumRecordsInCounter();
    }

    @Override
    public SinkRecord write(InternalRow row) throws Exception {
        if (router == null || !(((Parcel) row).content() instanceof BatchRef)) {
            return stock.write(row);
        }
        BatchRef batch = (BatchRef) ((Parcel) row).content();
        rowsIn.inc(batch.size() - 1);
        router.write(batch);
        return null;
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(stock::close, router, format);
    }

    @Override
    public void replace(FileStoreTable table) throws Exception {
        stock.replace(table);
    }

    @Override
    public SinkRecord write(InternalRow row, int bucket) throws Exception {
        return stock.write(row, bucket);
    }

    @Override
    public SinkRecord write(InternalRow row, int bucket, int buckets) throws Exception {
        return stock.write(row, bucket, buckets);
    }

    @Override
    public void setWriteRestore(WriteRestore restore) {
        stock.setWriteRestore(restore);
    }

    @Override
    public void compact(BinaryRow partition, int bucket, boolean fully) throws Exception {
        stock.compact(partition, bucket, fully);
    }

    @Override
    public void notifyNewFiles(
            long snapshot, BinaryRow partition, int bucket, List<DataFileMeta> files) {
        stock.notifyNewFiles(snapshot, partition, bucket, files);
    }

    @Override
    public List<Committable> prepareCommit(boolean awaitCompaction, long checkpoint)
            throws IOException {
        return stock.prepareCommit(awaitCompaction, checkpoint);
    }

    @Override
    public void snapshotState() throws Exception {
        stock.snapshotState();
    }

    @Override
    public boolean streamingMode() {
        return stock.streamingMode();
    }
}
