package millrace.files;

import java.util.List;
import java.util.Optional;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.TableBoundary;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.table.FileSystemTableSink.ProjectionBulkFactory;
import org.apache.flink.connector.file.table.stream.StreamingFileWriter;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.legacy.StreamingFileSink;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;

/** Decides whether a filesystem sink encodes natively, and swaps its writer if so. */
final class CsvSinkSwap {
    private static final String CSV_FACTORY = "org.apache.flink.formats.csv.CsvFileFormatFactory$";

    private CsvSinkSwap() {}

    @SuppressWarnings({"unchecked", "deprecation"})
    static Claim<NativeSink> claim(TableBoundary table) {
        String formatName = table.options().get("format");
        if (!"csv".equals(formatName)) {
            return Claim.declined("the format " + formatName + " has no native encoder");
        }
        OneInputTransformation<?, ?> write = (OneInputTransformation<?, ?>) table.transformation();
        StreamOperatorFactory<?> stockFactory = write.getOperatorFactory();
        Object stock = ((SimpleOperatorFactory<?>) stockFactory).getOperator();
        if (!(stock instanceof StreamingFileWriter)) {
            return Claim.declined("the sink compacts its files");
        }
        StreamingFileSink.BucketsBuilder<Object, String, ?> buckets =
                PrivateField.read(stock, "bucketsBuilder", StreamingFileSink.BucketsBuilder.class);
        PrivateField writers = new PrivateField(buckets.getClass(), "writerFactory");
        ProjectionBulkFactory stockWriters = (ProjectionBulkFactory) writers.get(buckets);
        BulkWriter.Factory<?> format =
                PrivateField.read(stockWriters, "factory", BulkWriter.Factory.class);
        if (!format.getClass().getName().startsWith(CSV_FACTORY)) {
            return Claim.declined("the format csv is not Flink's own");
        }
        Object computer = PrivateField.read(stockWriters, "computer", Object.class);
        CsvFormat csv =
                new CsvFormat(
                        table.rowType(),
                        PrivateField.read(computer, "partitionIndexes", int[].class),
                        table.options());
        Optional<String> refusal = csv.refusal();
        if (refusal.isPresent()) {
            return Claim.declined(refusal.get());
        }

        Object rolling = PrivateField.read(buckets, "rollingPolicy", Object.class);
        long fileSize = PrivateField.read(rolling, "rollingFileSize", Long.class);
        StreamOperatorFactory<?> factory =
                SimpleOperatorFactory.of(
                        new CsvFileWriter(
                                PrivateField.read(stock, "bucketCheckInterval", Long.class),
                                buckets,
                                PrivateField.read(stock, "partitionKeys", List.class),
                                PrivateField.read(stock, "conf", Configuration.class),
                                PrivateField.read(buckets, "bucketAssigner", BucketAssigner.class),
                                table.rowType(),
                                csv.encoderConfig()));
        factory.setChainingStrategy(stockFactory.getChainingStrategy());
        PrivateField operatorFactory = new PrivateField(write.getClass(), "operatorFactory");
        return Claim.of(
                () -> {
                    writers.set(buckets, new EncodedRunWriter.Factory(stockWriters, fileSize));
                    operatorFactory.set(write, factory);
                });
    }
}
