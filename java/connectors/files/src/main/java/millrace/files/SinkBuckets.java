package millrace.files;

import java.io.IOException;
import java.io.Serializable;
import millrace.runtime.PrivateField;
import org.apache.flink.streaming.api.functions.sink.filesystem.legacy.StreamingFileSink;

/** How Flink has set up the buckets of a table's sink: a bucket is a folder, with one open file. */
@SuppressWarnings("deprecation") // Of the builder that Flink's sink still uses.
final class SinkBuckets implements Serializable {
    private static final long serialVersionUID = 1L;

    final StreamingFileSink.BucketsBuilder<Object, String, ?> builder;

    /** The columns that choose a row's folder, and those that go into its file. */
    final int[] partitionFields;

    final int[] fileFields;

    /** Of Flink's AbstractStreamingWriter. */
    @SuppressWarnings("unchecked")
    SinkBuckets(Object operator) {
        builder =
                PrivateField.read(
                        operator, "bucketsBuilder", StreamingFileSink.BucketsBuilder.class);
        Object computer = PrivateField.read(fileWriter(), "computer", Object.class);
        partitionFields = PrivateField.read(computer, "partitionIndexes", int[].class);
        fileFields = PrivateField.read(computer, "nonPartitionIndexes", int[].class);
    }

    boolean writesLines() {
        return builder instanceof StreamingFileSink.RowFormatBuilder;
    }

    /** Flink's Encoder or BulkWriter.Factory. It drops the partition columns for the format's. */
    Object fileWriter() {
        return writerField().get(builder);
    }

    /** Flink rolls a file once it is larger than this. */
    long fileSize() {
        Object rolling = PrivateField.read(builder, "rollingPolicy", Object.class);
        return PrivateField.read(rolling, "rollingFileSize", Long.class);
    }

    /** Only in a task, which has its own copy. In the plan, the compactor shares the builder. */
    FileEncoder writeWith(FileEncoder.Factory encoders) throws IOException {
        FileEncoder encoder = encoders.create(fileWriter());
        writerField().set(builder, encoder.fileWriter());
        return encoder;
    }

    private PrivateField writerField() {
        return new PrivateField(builder.getClass(), writesLines() ? "encoder" : "writerFactory");
    }
}
