package millrace.files;

import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import millrace.columnar.WriteSpec;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import org.apache.flink.table.types.logical.RowType;

/**
 * Reads the schema and the settings of a sink's files off Flink's writer. Flink counterpart:
 * ParquetRowDataBuilder, which passes on only the options here and ignores parquet-java's others.
 */
final class ParquetWriting {
    private static final List<String> ENCRYPTION = List.of("parquet.crypto.factory.class");

    private static final Map<String, Boolean> HAS_VERSION_2_PAGES =
            Map.of("PARQUET_1_0", false, "v1", false, "PARQUET_2_0", true, "v2", true);

    /** Hadoop's names for the levels of GZIP, in their order. */
    private static final List<String> ZLIB_LEVELS =
            List.of(
                    "NO_COMPRESSION",
                    "BEST_SPEED",
                    "TWO",
                    "THREE",
                    "FOUR",
                    "FIVE",
                    "SIX",
                    "SEVEN",
                    "EIGHT",
                    "BEST_COMPRESSION");

    private ParquetWriting() {}

    static boolean isWriter(Object factory) {
        return FlinkParquet.is(factory, "ParquetWriterFactory")
                && FlinkParquet.is(
                        builderOf(factory), "row.ParquetRowDataBuilder$FlinkParquetBuilder");
    }

    /** Requires: {@link #isWriter}. Those fields of the rows go into the files. */
    static Claim<WriteSpec> claim(Object factory, RowType type, int[] fields) {
        Object builder = builderOf(factory);
        HadoopOptions options = new HadoopOptions(builder, "configuration");
        Optional<String> refusal =
                FlinkParquet.refusal(factory).or(() -> options.refusal(ENCRYPTION));
        if (refusal.isPresent()) {
            return Claim.declined(refusal.get());
        }
        try {
            WriteSpec spec =
                    new WriteSpec(
                            type,
                            fields,
                            schema(builder, options),
                            FlinkParquet.conventions(builder, "utcTimestamp"));
            configure(spec, options);
            return spec.refusal().map(Claim::<WriteSpec>declined).orElse(Claim.of(spec));
        } catch (IllegalArgumentException e) {
            // Flink's writer then fails the job, if it ever gets a row.
            return Claim.declined(e.getMessage());
        }
    }

    private static Object builderOf(Object factory) {
        return PrivateField.read(factory, "writerBuilder", Object.class);
    }

    private static Object schema(Object builder, HadoopOptions options) {
        try {
            return builder.getClass()
                    .getClassLoader()
                    .loadClass(FlinkParquet.PACKAGE + "utils.ParquetSchemaConverter")
                    .getMethod(
                            "convertToParquetMessageType",
                            String.class,
                            RowType.class,
                            options.configuration.getClass())
                    .invoke(
                            null,
                            "flink_schema",
                            PrivateField.read(builder, "rowType", RowType.class),
                            options.configuration);
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException(
                    "Flink has no schema for the files: " + e.getCause().getMessage(), e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this flink-parquet has another schema converter", e);
        }
    }

    private static void configure(WriteSpec spec, HadoopOptions options) {
        spec.codec = options.text("parquet.compression", "SNAPPY").toUpperCase(Locale.ROOT);
        spec.codecLevel = level(spec.codec, options);
        spec.rowGroupBytes = size(options, "parquet.block.size", (int) spec.rowGroupBytes);
        spec.pageBytes = size(options, "parquet.page.size", spec.pageBytes);
        spec.dictionaryBytes = size(options, "parquet.dictionary.page.size", spec.dictionaryBytes);
        spec.dictionary = options.flag("parquet.enable.dictionary", spec.dictionary);
        String version = options.text("parquet.writer.version", "v1");
        if (!HAS_VERSION_2_PAGES.containsKey(version)) {
            throw new IllegalArgumentException("parquet.writer.version is " + version);
        }
        spec.version2Pages = HAS_VERSION_2_PAGES.get(version);
        // Only parsed: Flink's streams have no blocks to pad to.
        options.number("parquet.writer.max-padding", 0);
    }

    private static int size(HadoopOptions options, String key, int fallback) {
        int size = options.number(key, fallback);
        if (size < 1) {
            throw new IllegalArgumentException(key + " is not positive");
        }
        return size;
    }

    private static Integer level(String codec, HadoopOptions options) {
        String zstd = "parquet.compression.codec.zstd.level";
        if (codec.equals("ZSTD") && options.text(zstd, null) != null) {
            return options.number(zstd, 0);
        }
        int gzip = ZLIB_LEVELS.indexOf(options.text("zlib.compress.level", "").trim());
        return codec.equals("GZIP") && gzip >= 0 ? gzip : null;
    }
}
