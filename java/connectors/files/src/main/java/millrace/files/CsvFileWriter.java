package millrace.files;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import millrace.runtime.NativeLibrary;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.table.stream.StreamingFileWriter;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.legacy.StreamingFileSink;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.types.logical.RowType;

/**
 * Flink's StreamingFileWriter, taking batches too. It hands Flink's buckets one {@link EncodedRun}
 * for all the rows of a partition, and holds nothing back, so rolling, commits and state are
 * Flink's.
 */
final class CsvFileWriter extends StreamingFileWriter<Object> {
    private static final long serialVersionUID = 1L;

    private final BucketAssigner<Object, String> assigner;
    private final RowType rowType;
    private final String encoderConfig;
    private final String buildId = NativeLibrary.buildId();

    private transient CsvEncoder encoder;
    private transient BatchRows rows;
    private transient Counter rowsIn;

    @SuppressWarnings("deprecation") // Of the builder that Flink's table sink still uses.
    CsvFileWriter(
            long bucketCheckInterval,
            StreamingFileSink.BucketsBuilder<Object, String, ?> buckets,
            List<String> partitionKeys,
            Configuration options,
            BucketAssigner<Object, String> assigner,
            RowType rowType,
            String encoderConfig) {
        super(bucketCheckInterval, buckets, partitionKeys, options);
        this.assigner = assigner;
        this.rowType = rowType;
        this.encoderConfig = encoderConfig;
    }

    @Override
    public void open() throws Exception {
        super.open();
        NativeLibrary.require(buildId);
        rows = new BatchRows(rowType);
        rowsIn = getMetricGroup().getIOMetricGroup().getNumRecordsInCounter();
        encoder = new CsvEncoder(encoderConfig);
    }

    @Override
    public void processElement(StreamRecord<Object> record) throws Exception {
        if (!(record.getValue() instanceof BatchRef)) {
            super.processElement(record);
            return;
        }
        BatchRef batch = (BatchRef) record.getValue();
        rowsIn.inc(batch.size() - 1);
        rows.pointTo(batch);
        try {
            if (batch.size() > 0 && encoder.encode(batch) && groupsHaveOwnBuckets()) {
                writeGroups();
            } else {
                writeRows(batch.size());
            }
        } finally {
            rows.release();
        }
    }

    /** NULL, '' and the default name share a bucket, where their rows must keep their order. */
    private boolean groupsHaveOwnBuckets() {
        if (encoder.groups() == 1) {
            return true;
        }
        Set<String> seen = new HashSet<>();
        for (int group = 0; group < encoder.groups(); group++) {
            if (!seen.add(assigner.getBucketId(rows.view(encoder.firstRow(group)), null))) {
                return false;
            }
        }
        return true;
    }

    // The table's bucket assigner reads neither a context nor a record's timestamp.
    private void writeGroups() throws Exception {
        EncodedRun run = new EncodedRun();
        StreamRecord<Object> record = new StreamRecord<>(run);
        for (int group = 0; group < encoder.groups(); group++) {
            run.setRow(rows.view(encoder.firstRow(group)));
            encoder.pointAtLines(group, run);
            while (run.hasLines()) {
                super.processElement(record);
            }
        }
    }

    private void writeRows(int size) throws Exception {
        StreamRecord<Object> record = new StreamRecord<>(null);
        for (int row = 0; row < size; row++) {
            super.processElement(record.replace(rows.view(row)));
        }
    }

    @Override
    public void close() throws Exception {
        try (CsvEncoder opened = encoder) {
            super.close();
        }
    }
}
