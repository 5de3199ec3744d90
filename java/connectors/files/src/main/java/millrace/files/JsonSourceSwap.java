package millrace.files;

import java.util.Optional;
import java.util.Set;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.connector.NativeSource;
import millrace.runtime.connector.TableBoundary;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.table.DeserializationSchemaAdapter;
import org.apache.flink.connector.file.table.LimitableBulkFormat;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.data.RowData;

/**
 * Decides whether a filesystem source is read natively, and swaps it if so. It goes by the objects
 * that Flink built, not by the table's options, so no option can be missed.
 */
final class JsonSourceSwap {
    private static final Set<String> JSON_SCHEMAS =
            Set.of(
                    "org.apache.flink.formats.json.JsonParserRowDataDeserializationSchema",
                    "org.apache.flink.formats.json.JsonRowDataDeserializationSchema");

    private JsonSourceSwap() {}

    @SuppressWarnings("unchecked")
    static Claim<NativeSource> claim(TableBoundary table) {
        String formatName = table.options().get("format");
        if (!"json".equals(formatName)) {
            return Claim.declined("the format " + formatName + " has no native decoder");
        }
        if (!(table.transformation() instanceof SourceTransformation)) {
            return Claim.declined("the table has no partition to read");
        }
        SourceTransformation<?, ?, ?> scan = (SourceTransformation<?, ?, ?>) table.transformation();
        FileSource<?> stock = (FileSource<?>) scan.getSource();
        Object format = PrivateField.read(stock, "readerFormat", Object.class);
        if (format instanceof LimitableBulkFormat) {
            return Claim.declined("the source applies a LIMIT");
        }
        if (!(format instanceof DeserializationSchemaAdapter)) {
            return Claim.declined("the query reads partition or metadata columns");
        }
        DeserializationSchema<RowData> schema =
                PrivateField.read(format, "deserializationSchema", DeserializationSchema.class);
        if (!JSON_SCHEMAS.contains(schema.getClass().getName())) {
            return Claim.declined("the format json is not Flink's own");
        }
        JsonFormat json = new JsonFormat(schema);
        Optional<String> refusal = JsonLinesDecoder.refusal(json.rowType());
        if (refusal.isPresent()) {
            return Claim.declined(refusal.get());
        }
        PrivateField source = new PrivateField(SourceTransformation.class, "source");
        return Claim.of(
                (demand, batchSize, emitBatches) ->
                        source.set(
                                scan,
                                new JsonFileSource(
                                        stock,
                                        json,
                                        JsonLinesDecoder.config(json, demand, batchSize),
                                        emitBatches)));
    }
}
