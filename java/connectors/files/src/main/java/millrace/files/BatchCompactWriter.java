package millrace.files;

import millrace.runtime.PrivateField;
import org.apache.flink.connector.file.table.stream.compact.CompactFileWriter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;

/** Flink's CompactFileWriter, which comes before a compactor, taking batches too. */
final class BatchCompactWriter extends CompactFileWriter<Object> {
    private static final long serialVersionUID = 1L;

    private final BucketFeeder feeder;

    BatchCompactWriter(Object stock, SinkBuckets buckets, BucketFeeder feeder) {
        super(PrivateField.read(stock, "bucketCheckInterval", Long.class), buckets.builder);
        this.feeder = feeder;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        feeder.open(this, super::processElement);
        super.initializeState(context);
    }

    @Override
    public void processElement(StreamRecord<Object> record) throws Exception {
        feeder.process(record);
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(super::close, feeder);
    }
}
