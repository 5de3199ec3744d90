package millrace.files;

import java.io.Serializable;
import java.util.HashSet;
import java.util.Set;
import millrace.runtime.NativeLibrary;
import millrace.runtime.PrivateField;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.PartitionSorter;
import millrace.runtime.state.TaskMemory;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * Lets one of Flink's file writers take batches. It hands Flink's buckets one record for many rows
 * of a partition, and holds nothing back, so rolling, commits and state are Flink's.
 */
final class BucketFeeder implements Serializable, AutoCloseable {
    private static final long serialVersionUID = 1L;

    private final String buildId = NativeLibrary.buildId();
    private final SinkBuckets buckets;
    private final RowType rowType;
    private final FileEncoder.Factory encoders;

    private transient ThrowingConsumer<StreamRecord<Object>, Exception> stock;
    private transient BucketAssigner<Object, String> assigner;
    private transient TaskMemory memory;
    private transient FileEncoder encoder;
    private transient PartitionSorter sorter;
    private transient BatchRows rows;
    private transient Counter rowsIn;

    /** Requires: it is serialized together with the operator that has these buckets. */
    BucketFeeder(SinkBuckets buckets, RowType rowType, FileEncoder.Factory encoders) {
        this.buckets = buckets;
        this.rowType = rowType;
        this.encoders = encoders;
    }

    /**
     * Call before the operator makes its buckets.
     *
     * @param stock Flink's own processElement
     */
    @SuppressWarnings("unchecked")
    void open(
            AbstractStreamOperator<?> host, ThrowingConsumer<StreamRecord<Object>, Exception> stock)
            throws Exception {
        NativeLibrary.require(buildId);
        this.stock = stock;
        assigner = PrivateField.read(buckets.builder, "bucketAssigner", BucketAssigner.class);
        memory = new TaskMemory(host);
        encoder = buckets.writeWith(encoders);
        sorter = new PartitionSorter(buckets.partitionFields);
        rows = new BatchRows(rowType);
        rowsIn = host.getMetricGroup().getIOMetricGroup().getNumRecordsInCounter();
    }

    void process(StreamRecord<Object> record) throws Exception {
        if (!(record.getValue() instanceof BatchRef)) {
            stock.accept(record);
            return;
        }
        BatchRef batch = (BatchRef) record.getValue();
        rowsIn.inc(batch.size() - 1);
        try {
            if (batch.size() > 0) {
                write(batch);
            }
        } finally {
            rows.release();
        }
    }

    private void write(BatchRef batch) throws Exception {
        pointTo(sorter.sort(batch));
        if (groupsHaveOwnBuckets(batch.size())) {
            for (int group = 0, first = 0; first < batch.size(); first = sorter.end(group++)) {
                writeToOneBucket(first, sorter.end(group));
            }
            return;
        }
        pointTo(batch);
        for (int row = 0; row < batch.size(); row++) {
            writeToOneBucket(row, row + 1);
        }
    }

    private void pointTo(BatchRef batch) {
        rows.pointTo(batch);
        encoder.pointTo(batch);
    }

    /** NULL, '' and the default name share a bucket, where their rows must keep their order. */
    private boolean groupsHaveOwnBuckets(int size) {
        if (sorter.end(0) == size) {
            return true;
        }
        Set<String> seen = new HashSet<>();
        for (int group = 0, first = 0; first < size; first = sorter.end(group++)) {
            if (!seen.add(assigner.getBucketId(rows.view(first), null))) {
                return false;
            }
        }
        return true;
    }

    // The table's bucket assigner reads neither a context nor a record's timestamp.
    private void writeToOneBucket(int first, int end) throws Exception {
        encoder.write(rows, first, end, row -> stock.accept(new StreamRecord<>(row)));
    }

    /** Call after the operator has closed its buckets. */
    @Override
    public void close() throws Exception {
        IOUtils.closeAll(encoder, sorter, memory);
    }
}
