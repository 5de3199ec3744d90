package millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.function.Supplier;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/** The format {@code csv}, of messages. Flink counterpart: CsvFormatFactory. */
final class CsvFormat implements Format {
    static final String PACKAGE = "org.apache.flink.formats.csv.";

    private static final Set<String> OPTIONS =
            Set.of(
                    "field-delimiter",
                    "disable-quote-character",
                    "quote-character",
                    "allow-comments",
                    "ignore-parse-errors",
                    "array-element-delimiter",
                    "escape-character",
                    "null-literal",
                    "write-bigdecimal-in-scientific-notation");

    @Override
    public boolean knows(String option) {
        return OPTIONS.contains(option);
    }

    @Override
    public Claim<CodecSettings> decoding(DeserializationSchema<RowData> schema) {
        if (!schema.getClass().getName().equals(PACKAGE + "CsvRowDataDeserializationSchema")) {
            return Claim.notMine();
        }
        return ofDecoder(
                PrivateField.read(schema, "csvSchema", CsvSchema.class),
                rowType(schema.getProducedType()),
                PrivateField.read(schema, "ignoreParseErrors", Boolean.class));
    }

    @Override
    public Claim<CodecSettings> encoding(SerializationSchema<RowData> schema) {
        if (!schema.getClass().getName().equals(PACKAGE + "CsvRowDataSerializationSchema")) {
            return Claim.notMine();
        }
        ObjectMapper mapper =
                (ObjectMapper) PrivateField.read(schema, "csvMapperSuppler", Supplier.class).get();
        return ofEncoder(
                PrivateField.read(schema, "csvSchema", CsvSchema.class),
                mapper.isEnabled(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN));
    }

    static RowType rowType(TypeInformation<?> rows) {
        return ((InternalTypeInfo<?>) rows).toRowType();
    }

    /** Flink finds each of the fields that are read among the records' columns by its name. */
    static Claim<CodecSettings> ofDecoder(CsvSchema records, RowType read, boolean ignoreErrors) {
        CodecSettings settings = new CodecSettings("csv");
        settings.json
                .put("columns", records.size())
                .put("comments", records.allowsComments())
                .put("ignoreErrors", ignoreErrors);
        ArrayNode positions = settings.json.putArray("positions");
        for (RowType.RowField field : read.getFields()) {
            CsvSchema.Column column = records.column(field.getName());
            boolean hasParts = field.getType().isAnyOf(LogicalTypeRoot.ARRAY, LogicalTypeRoot.ROW);
            if (column != null && column.isArray() != hasParts) {
                return Claim.declined("a projected field has the name of another column");
            }
            positions.add(column == null ? -1 : column.getIndex());
        }
        return withDialect(settings, records);
    }

    static Claim<CodecSettings> ofEncoder(CsvSchema records, boolean plainDecimals) {
        CodecSettings settings = new CodecSettings("csv");
        settings.json
                .put("forFiles", records.getLineSeparator().length > 0)
                .put("plainDecimals", plainDecimals);
        settings.flagOn(FlinkLine.V1_20, "decimalsAsText");
        return withDialect(settings, records);
    }

    private static Claim<CodecSettings> withDialect(CodecSettings settings, CsvSchema records) {
        String nullLiteral = records.getNullValueString();
        if (!UTF_8.newEncoder().canEncode(nullLiteral + " " + records.getArrayElementSeparator())) {
            return Claim.declined("an option of the format csv is not valid Unicode");
        }
        settings.json
                .put("delimiter", (int) records.getColumnSeparator())
                .put("quote", records.getQuoteChar())
                .put("escape", records.getEscapeChar())
                .put("elementDelimiter", records.getArrayElementSeparator())
                .put("nullLiteral", nullLiteral);
        return Claim.of(settings);
    }
}
