package millrace.files;

import java.util.ArrayList;
import java.util.List;
import millrace.formats.Codec;
import millrace.formats.CsvFiles;
import millrace.formats.Formats;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeSink;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.connector.TransformationFields;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.connector.file.table.stream.StreamingFileWriter;
import org.apache.flink.connector.file.table.stream.compact.CompactOperator;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.connector.Projection;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;

/** Decides whether a filesystem sink encodes natively, and swaps its operators if so. */
final class FileSinkSwap {
    private final TableBoundary table;
    private final Object stock;
    private final SinkBuckets buckets;

    /** With the table's names, which need not be the query's. */
    private final RowType tableType;

    private final List<Runnable> changes = new ArrayList<>();

    private FileSinkSwap(TableBoundary table) {
        this.table = table;
        stock = operatorOf(table.transformation());
        buckets = new SinkBuckets(stock);
        DataType physical = PrivateField.read(table.table(), "physicalRowDataType", DataType.class);
        tableType = (RowType) physical.getLogicalType();
    }

    static Claim<NativeSink> claim(TableBoundary table) {
        FileSinkSwap swap = new FileSinkSwap(table);
        for (int field : swap.buckets.partitionFields) {
            LogicalType type = table.rowType().getTypeAt(field);
            if (!type.is(LogicalTypeFamily.PREDEFINED)) {
                return Claim.declined("a partition column has the type " + type.asSummaryString());
            }
        }
        return swap.encoders().map(swap::sink);
    }

    private Claim<FileEncoder.Factory> encoders() {
        RowType fileType = (RowType) Projection.of(buckets.fileFields).project(tableType);
        if (buckets.writesLines()) {
            return text(
                    Formats.encoding(
                            table.options(),
                            "format",
                            EncodedRunEncoder.schemaOf(buckets.fileWriter()),
                            fileType));
        }
        BulkWriter.Factory<?> format =
                PrivateField.read(buckets.fileWriter(), "factory", BulkWriter.Factory.class);
        if (CsvFiles.isWriter(format)) {
            return text(CsvFiles.encoding(table.options(), format, fileType));
        }
        if (ParquetWriting.isWriter(format)) {
            table.parts().stream()
                    .filter(part -> operatorOf(part) instanceof CompactOperator)
                    .forEach(part -> compactParquet(part, format));
            return ParquetWriting.claim(format, table.rowType(), buckets.fileFields)
                    .map(spec -> unused -> new ParquetEncoder(spec));
        }
        String name = table.options().get("format");
        return Claim.declined("the format " + name + " has no native file writer");
    }

    private Claim<FileEncoder.Factory> text(Claim<Codec> claim) {
        int[] fields = buckets.fileFields;
        long fileSize = buckets.fileSize();
        return claim.map(codec -> writer -> new TextEncoder(writer, codec, fields, fileSize));
    }

    /** If C++ cannot, Flink's compactor stays. */
    private void compactParquet(Transformation<?> part, Object format) {
        ParquetWriting.claim(format, tableType, buckets.fileFields)
                .value()
                .map(spec -> ParquetCompactor.claim(operatorOf(part), tableType, buckets, spec))
                .flatMap(Claim::value)
                .ifPresent(compactor -> replace(part, compactor));
    }

    private NativeSink sink(FileEncoder.Factory encoders) {
        BucketFeeder feeder = new BucketFeeder(buckets, table.rowType(), encoders);
        replace(
                table.transformation(),
                stock instanceof StreamingFileWriter
                        ? new BatchFileWriter(stock, buckets, feeder)
                        : new BatchCompactWriter(stock, buckets, feeder));
        return () -> changes.forEach(Runnable::run);
    }

    private void replace(Transformation<?> part, StreamOperator<?> operator) {
        changes.add(TransformationFields.operatorSwap(part, operator));
    }

    /** Null unless it has one input and a plain operator. */
    private static Object operatorOf(Transformation<?> part) {
        Object factory =
                part instanceof OneInputTransformation
                        ? ((OneInputTransformation<?, ?>) part).getOperatorFactory()
                        : null;
        return factory instanceof SimpleOperatorFactory
                ? ((SimpleOperatorFactory<?>) factory).getOperator()
                : null;
    }
}
