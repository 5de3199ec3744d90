package millrace.formats;

import java.lang.reflect.Field;
import java.util.Map;
import java.util.function.Function;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvSchema;
import org.apache.flink.table.types.logical.RowType;

/**
 * The format {@code csv} of files, for which Flink has a reader and a writer of their own. Flink
 * counterpart: CsvFileFormatFactory.
 */
public final class CsvFiles {
    private CsvFiles() {}

    /** Whether a StreamFormat is the one that Flink makes for a table of CSV files. */
    public static boolean isReader(Object format) {
        return format.getClass().getName().equals(CsvFormat.PACKAGE + "CsvReaderFormat")
                && isLambdaOf(
                        "CsvToRowDataConverters",
                        PrivateField.read(format, "converter", Object.class));
    }

    public static boolean isWriter(BulkWriter.Factory<?> writers) {
        return isLambdaOf("CsvFileFormatFactory", writers);
    }

    /** Requires: {@link #isReader}. */
    public static Claim<Codec> decoding(Map<String, String> tableOptions, Object format) {
        RowType type =
                CsvFormat.rowType(
                        PrivateField.read(format, "typeInformation", TypeInformation.class));
        Function<?, ?> schemas = PrivateField.read(format, "schemaGenerator", Function.class);
        boolean ignoreErrors = PrivateField.read(format, "ignoreParseErrors", Boolean.class);
        return Formats.claim(
                tableOptions,
                "format",
                csv -> CsvFormat.ofDecoder((CsvSchema) schemas.apply(null), type, ignoreErrors),
                settings -> new Codec(settings, type),
                MessageDecoder::refusal);
    }

    /** Requires: {@link #isWriter}. That writer has no option for plain decimals. */
    public static Claim<Codec> encoding(
            Map<String, String> tableOptions, BulkWriter.Factory<?> writers, RowType rowType) {
        return Formats.claim(
                tableOptions,
                "format",
                csv -> CsvFormat.ofEncoder(capturedSchema(writers), false),
                settings -> new Codec(settings, rowType),
                MessageEncoder::refusal);
    }

    private static boolean isLambdaOf(String className, Object object) {
        return object.getClass().getName().startsWith(CsvFormat.PACKAGE + className + "$$Lambda");
    }

    private static CsvSchema capturedSchema(Object lambda) {
        for (Field field : lambda.getClass().getDeclaredFields()) {
            if (field.getType() == CsvSchema.class) {
                return PrivateField.read(lambda, field.getName(), CsvSchema.class);
            }
        }
        throw new IllegalStateException("this Flink's writer of CSV has no schema");
    }
}
