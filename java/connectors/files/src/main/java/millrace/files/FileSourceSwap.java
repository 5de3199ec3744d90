package millrace.files;

import java.util.List;
import java.util.Map;
import millrace.formats.Codec;
import millrace.formats.CsvFiles;
import millrace.formats.Formats;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import millrace.runtime.connector.TransformationFields;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.impl.StreamFormatAdapter;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.table.DeserializationSchemaAdapter;
import org.apache.flink.connector.file.table.LimitableBulkFormat;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;

/** Decides whether a filesystem source is read natively, and swaps it if so. */
final class FileSourceSwap {
    private FileSourceSwap() {}

    @SuppressWarnings("unchecked")
    static Claim<NativeSource> claim(TableBoundary table) {
        if (!(table.transformation() instanceof SourceTransformation)) {
            return Claim.declined("the table has no partition to read");
        }
        SourceTransformation<?, ?, ?> scan = (SourceTransformation<?, ?, ?>) table.transformation();
        FileSource<?> stock = (FileSource<?>) scan.getSource();
        Object outermost = PrivateField.read(stock, "readerFormat", BulkFormat.class);
        Long limit =
                outermost instanceof LimitableBulkFormat
                        ? ((LimitableBulkFormat<?, ?>) outermost).getLimit()
                        : null;
        Object unlimited =
                limit == null ? outermost : PrivateField.read(outermost, "format", Object.class);
        SourceColumns columns =
                new SourceColumns(
                        (BulkFormat<RowData, FileSourceSplit>) unlimited, table.rowType());
        boolean isParquet = ParquetReading.isFormat(columns.records);
        if (isParquet && FlinkLine.V1_20.isRunning()) {
            return Claim.declined("Flink 1.20 has another reader of Parquet");
        }
        Claim<? extends SplitFormat.Factory> format =
                isParquet
                        ? ParquetReading.claim(columns, limit == null ? filters(table) : List.of())
                        : text(columns, table.options());
        PrivateField source = TransformationFields.source();
        return format.map(
                formats -> {
                    NativeSource swap =
                            spec ->
                                    source.set(
                                            scan,
                                            new NativeFileSource(stock, formats, limit, spec));
                    return isParquet ? NativeSource.reusingRows(swap::install) : swap;
                });
    }

    /** Flink's source takes them, but applies none. So they count only where nobody can tell. */
    @SuppressWarnings("unchecked")
    private static List<ResolvedExpression> filters(TableBoundary table) {
        List<ResolvedExpression> pushed = PrivateField.read(table.table(), "filters", List.class);
        return pushed != null && table.isFiltered() ? pushed : List.of();
    }

    private static Claim<SplitFormat.Factory> text(
            SourceColumns columns, Map<String, String> options) {
        return codec(columns.records, options)
                .map(
                        codec -> {
                            FileFormat format =
                                    columns.records instanceof DeserializationSchemaAdapter
                                            ? new LineFormat(columns.records, codec)
                                            : new CsvFileFormat(columns.records, codec);
                            return (demand, batchSize, metrics) ->
                                    new ChunkBulkFormat(format, columns, demand, batchSize);
                        });
    }

    @SuppressWarnings("unchecked")
    private static Claim<Codec> codec(Object records, Map<String, String> options) {
        if (records instanceof DeserializationSchemaAdapter) {
            DeserializationSchema<RowData> schema =
                    PrivateField.read(
                            records, "deserializationSchema", DeserializationSchema.class);
            return Formats.decoding(options, "format", schema);
        }
        if (records instanceof StreamFormatAdapter) {
            Object reader = PrivateField.read(records, "streamFormat", Object.class);
            if (CsvFiles.isReader(reader)) {
                return CsvFiles.decoding(options, reader);
            }
        }
        return Claim.declined("the format " + options.get("format") + " has no native file reader");
    }
}
