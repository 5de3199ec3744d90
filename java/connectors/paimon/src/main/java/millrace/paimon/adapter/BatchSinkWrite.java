package millrace.paimon.adapter;

import java.io.IOException;
import java.util.List;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.state.TaskMemory;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.IOUtils;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.flink.sink.Committable;
import org.apache.paimon.flink.sink.StoreSinkWrite;
import org.apache.paimon.flink.sink.StoreSinkWriteImpl;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.operation.WriteRestore;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.SinkRecord;

/**
 * Paimon's write, with another file format and taking batches too. It holds nothing back, so
 * commit messages, compaction and state are Paimon's.
 */
final class BatchSinkWrite implements StoreSinkWrite {
    private final StoreSinkWriteImpl stock;
    private final WriterMembers members;
    private final NativeFormat format;
    private final BatchRouter router;
    private final Counter rowsIn;
    private final TaskMemory memory;

    BatchSinkWrite(
            AbstractStreamOperator<?> host,
            StoreSinkWriteImpl stock,
            WriterMembers members,
            NativeFormat format,
            BatchRouter router) {
        this.stock = stock;
        this.members = members;
        this.format = format;
        this.router = router;
        rowsIn = host.getMetricGroup().getIOMetricGroup().getNumRecordsInCounter();
        try {
            memory = new TaskMemory(host);
        } catch (Exception e) {
            router.close();
            throw new FlinkRuntimeException(e);
        }
        installFormat();
    }

    private void installFormat() {
        BaseAppendFileStoreWrite write = (BaseAppendFileStoreWrite) stock.getWrite().getWrite();
        members.tableFormat.set(write, format);
        write.writers().values().stream()
                .flatMap(buckets -> buckets.values().stream())
                .forEach(bucket -> members.bucketFormat.set(bucket.writer, format));
    }

    @Override
    public SinkRecord write(InternalRow parcel) throws Exception {
        Object content = ((Parcel) parcel).content();
        if (!(content instanceof BatchRef)) {
            return stock.write(parcel);
        }
        rowsIn.inc(((BatchRef) content).size() - 1);
        router.write((BatchRef) content, format);
        return null;
    }

    /** Paimon makes a new write when the table's external paths have changed. */
    @Override
    public void replace(FileStoreTable table) throws Exception {
        stock.replace(table);
        installFormat();
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(stock::close, router, format, memory);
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
