package millrace.files;

import millrace.formats.Codec;
import millrace.formats.CsvFiles;
import millrace.formats.Formats;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.TableBoundary;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.api.common.serialization.Encoder;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.connector.file.table.stream.StreamingFileWriter;
import org.apache.flink.streaming.api.functions.sink.filesystem.legacy.StreamingFileSink;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.connector.Projection;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;

/** Decides whether a filesystem sink encodes natively, and swaps its writer if so. */
@SuppressWarnings({"unchecked", "deprecation"})
final class FileSinkSwap {
    private final TableBoundary table;
    private final OneInputTransformation<?, ?> write;
    private final Object stock;
    private final StreamingFileSink.BucketsBuilder<Object, String, ?> buckets;
    private final boolean writesLines;

    /** Where the buckets have what writes a file, and Flink's own object there. */
    private final PrivateField writerField;

    private final Object stockWriter;
    private final SinkColumns columns;
    private final long fileSize;

    private FileSinkSwap(TableBoundary table, OneInputTransformation<?, ?> write, Object stock) {
        this.table = table;
        this.write = write;
        this.stock = stock;
        buckets =
                PrivateField.read(stock, "bucketsBuilder", StreamingFileSink.BucketsBuilder.class);
        writesLines = buckets instanceof StreamingFileSink.RowFormatBuilder;
        writerField =
                new PrivateField(buckets.getClass(), writesLines ? "encoder" : "writerFactory");
        stockWriter = writerField.get(buckets);
        columns = new SinkColumns(PrivateField.read(stockWriter, "computer", Object.class));
        Object rolling = PrivateField.read(buckets, "rollingPolicy", Object.class);
        fileSize = PrivateField.read(rolling, "rollingFileSize", Long.class);
    }

    static Claim<NativeSink> claim(TableBoundary table) {
        OneInputTransformation<?, ?> write = (OneInputTransformation<?, ?>) table.transformation();
        Object stock = ((SimpleOperatorFactory<?>) write.getOperatorFactory()).getOperator();
        if (!(stock instanceof StreamingFileWriter)) {
            return Claim.declined("the sink compacts its files");
        }
        FileSinkSwap swap = new FileSinkSwap(table, write, stock);
        for (int field : swap.columns.partitionFields) {
            LogicalType type = table.rowType().getTypeAt(field);
            if (!type.is(LogicalTypeFamily.PREDEFINED)) {
                return Claim.declined("a partition column has the type " + type.asSummaryString());
            }
        }
        return swap.writesLines ? swap.claimLines() : swap.claimCsv();
    }

    private Claim<NativeSink> claimLines() {
        Object adapter = PrivateField.read(stockWriter, "encoder", Object.class);
        SerializationSchema<RowData> schema =
                PrivateField.read(adapter, "serializationSchema", SerializationSchema.class);
        EncodedRunEncoder lines =
                new EncodedRunEncoder((Encoder<RowData>) stockWriter, schema, fileSize);
        return claim(Formats.encoding(table.options(), "format", schema, fileType()), lines, lines);
    }

    private Claim<NativeSink> claimCsv() {
        BulkWriter.Factory<?> format =
                PrivateField.read(stockWriter, "factory", BulkWriter.Factory.class);
        if (!CsvFiles.isWriter(format)) {
            String name = table.options().get("format");
            return Claim.declined("the format " + name + " has no native file writer");
        }
        return claim(
                CsvFiles.encoding(table.options(), format, fileType()),
                new EncodedRunWriter.Factory((BulkWriter.Factory<RowData>) stockWriter, fileSize),
                null);
    }

    /** With the table's names, which need not be the query's. */
    private RowType fileType() {
        DataType physical = PrivateField.read(table.table(), "physicalRowDataType", DataType.class);
        return (RowType) Projection.of(columns.fileFields).project(physical.getLogicalType());
    }

    private Claim<NativeSink> claim(Claim<Codec> codec, Object writer, EncodedRunEncoder lines) {
        if (codec.value().isEmpty()) {
            return Claim.declined(codec.reason().get());
        }
        StreamOperatorFactory<?> factory =
                SimpleOperatorFactory.of(
                        new BatchFileWriter(
                                stock,
                                buckets,
                                table.rowType(),
                                columns,
                                codec.value().get(),
                                lines));
        factory.setChainingStrategy(write.getOperatorFactory().getChainingStrategy());
        PrivateField operatorFactory = new PrivateField(write.getClass(), "operatorFactory");
        return Claim.of(
                () -> {
                    writerField.set(buckets, writer);
                    operatorFactory.set(write, factory);
                });
    }
}
