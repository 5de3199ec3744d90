package millrace.files;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import millrace.formats.Codec;
import millrace.formats.MessageEncoder;
import millrace.runtime.PrivateField;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.PartitionSorter;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.table.stream.StreamingFileWriter;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.legacy.StreamingFileSink;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.IOUtils;

/**
 * Flink's StreamingFileWriter, taking batches too. It hands Flink's buckets one {@link EncodedRun}
 * for many rows of a partition, and holds nothing back, so rolling, commits and state are Flink's.
 */
final class BatchFileWriter extends StreamingFileWriter<Object> {
    private static final long serialVersionUID = 1L;

    private final BucketAssigner<Object, String> assigner;
    private final RowType rowType;
    private final SinkColumns columns;
    private final Codec codec;

    /** The buckets' encoder, or null if they have a bulk writer. */
    private final EncodedRunEncoder lines;

    private transient MessageEncoder encoder;
    private transient PartitionSorter sorter;
    private transient EncodedRun run;
    private transient BatchRows rows;
    private transient Counter rowsIn;

    /** It shares the buckets of {@code stock}. */
    @SuppressWarnings({"unchecked", "deprecation"}) // Of the builder that Flink's sink still uses.
    BatchFileWriter(
            Object stock,
            StreamingFileSink.BucketsBuilder<Object, String, ?> buckets,
            RowType rowType,
            SinkColumns columns,
            Codec codec,
            EncodedRunEncoder lines) {
        super(
                PrivateField.read(stock, "bucketCheckInterval", Long.class),
                buckets,
                PrivateField.read(stock, "partitionKeys", List.class),
                PrivateField.read(stock, "conf", Configuration.class));
        assigner = PrivateField.read(buckets, "bucketAssigner", BucketAssigner.class);
        this.rowType = rowType;
        this.columns = columns;
        this.codec = codec;
        this.lines = lines;
    }

    @Override
    public void open() throws Exception {
        super.open();
        encoder = new MessageEncoder(codec, columns.fileFields);
        sorter = new PartitionSorter(columns.partitionFields);
        run = new EncodedRun();
        rows = new BatchRows(rowType);
        rowsIn = getMetricGroup().getIOMetricGroup().getNumRecordsInCounter();
        if (lines != null) {
            lines.teach(encoder);
        }
    }

    @Override
    public void processElement(StreamRecord<Object> record) throws Exception {
        if (!(record.getValue() instanceof BatchRef)) {
            super.processElement(record);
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
        for (int row = first; row < end; ) {
            int taken = run.fill(encoder, row, end);
            if (taken == 0) {
                super.processElement(new StreamRecord<>(rows.view(row++)));
                continue;
            }
            run.setRow(rows.view(row));
            while (run.hasLines()) {
                super.processElement(new StreamRecord<>(run));
            }
            row += taken;
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(super::close, encoder, sorter);
    }
}
