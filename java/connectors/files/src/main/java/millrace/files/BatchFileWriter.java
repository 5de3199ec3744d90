package millrace.files;

import java.util.List;
import millrace.runtime.PrivateField;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.table.stream.StreamingFileWriter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;

/** Flink's StreamingFileWriter, taking batches too. */
final class BatchFileWriter extends StreamingFileWriter<Object> {
    private static final long serialVersionUID = 1L;

    private final BucketFeeder feeder;

    @SuppressWarnings("unchecked")
    BatchFileWriter(Object stock, SinkBuckets buckets, BucketFeeder feeder) {
        super(
                PrivateField.read(stock, "bucketCheckInterval", Long.class),
                buckets.builder,
                PrivateField.read(stock, "partitionKeys", List.class),
                PrivateField.read(stock, "conf", Configuration.class));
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
