package millrace.files;

import java.util.Map;
import millrace.formats.Codec;
import millrace.formats.CsvFiles;
import millrace.formats.Formats;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.impl.StreamFormatAdapter;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.table.DeserializationSchemaAdapter;
import org.apache.flink.connector.file.table.LimitableBulkFormat;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.data.RowData;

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
        BulkFormat<RowData, FileSourceSplit> stockFormat =
                PrivateField.read(stock, "readerFormat", BulkFormat.class);
        if (stockFormat instanceof LimitableBulkFormat) {
            return Claim.declined("the source applies a LIMIT");
        }
        SourceColumns columns = new SourceColumns(stockFormat, table.rowType());
        Claim<Codec> codec = codec(columns.records, table.options());
        if (codec.value().isEmpty()) {
            return Claim.declined(codec.reason().get());
        }
        FileFormat format =
                columns.records instanceof DeserializationSchemaAdapter
                        ? new LineFormat(columns.records, codec.value().get())
                        : new CsvFileFormat(columns.records, codec.value().get());
        PrivateField source = new PrivateField(SourceTransformation.class, "source");
        return Claim.of(
                spec -> source.set(scan, new NativeFileSource(stock, format, columns, spec)));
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
