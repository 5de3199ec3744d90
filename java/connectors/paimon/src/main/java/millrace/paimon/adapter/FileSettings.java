package millrace.paimon.adapter;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import millrace.columnar.Conventions;
import millrace.columnar.WriteSpec;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import org.apache.paimon.flink.LogicalTypeConversion;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.parquet.ParquetFileFormat;
import org.apache.paimon.format.parquet.ParquetSchemaConverter;
import org.apache.paimon.format.parquet.ParquetWriterFactory;
import org.apache.paimon.options.Options;
import org.apache.paimon.shade.org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageType;
import org.apache.paimon.types.RowType;

/** Reads what Paimon's RowDataParquetBuilder would make of a table's options. */
final class FileSettings {
    private static final String PREFIX = "parquet.";

    /** Those of readers, and those that leave no trace that a reader could depend on. */
    private static final Pattern IMMATERIAL =
            Pattern.compile(
                    "parquet\\.((filter|read)\\..*|page\\.size\\.row\\.check\\..*"
                            + "|writer\\.max-padding|validation)");

    private final Map<String, String> options = new TreeMap<>();

    private FileSettings(FileFormat format) {
        options.putAll(PrivateField.read(format, "options", Options.class).toMap());
        options.keySet().removeIf(key -> !key.startsWith(PREFIX));
        options.keySet().removeIf(IMMATERIAL.asMatchPredicate());
    }

    /** For files of this type, which a table with a primary key widens. */
    static Claim<WriteSpec> of(FileFormat format, RowType type, String compression) {
        if (format.getClass() != ParquetFileFormat.class) {
            return Claim.declined(
                    "the format " + format.getFormatIdentifier() + " has no native file writer");
        }
        Optional<String> refusal = Types.refusal(type);
        if (refusal.isPresent()) {
            return Claim.declined(refusal.get());
        }
        if (format.createWriterFactory(type).getClass() != ParquetWriterFactory.class) {
            return Claim.declined("the table shreds a column");
        }
        MessageType schema = ParquetSchemaConverter.convertToParquetMessageType(type);
        WriteSpec spec =
                new WriteSpec(
                        LogicalTypeConversion.toLogicalType(type),
                        IntStream.range(0, type.getFieldCount()).toArray(),
                        schema,
                        Conventions.PAIMON);
        return new FileSettings(format)
                .applyTo(spec, schema, compression)
                .or(spec::refusal)
                .map(Claim::<WriteSpec>declined)
                .orElse(Claim.of(spec));
    }

    /** Returns why it cannot. */
    private Optional<String> applyTo(WriteSpec spec, MessageType schema, String compression) {
        String codec = take("compression", compression);
        spec.codec = codec.equalsIgnoreCase("none") ? "UNCOMPRESSED" : codec;
        String level = take("compression.codec.zstd.level", null);
        try {
            spec.dictionary = flag("enable.dictionary", spec.dictionary);
            spec.codecLevel = codec.equalsIgnoreCase("zstd") ? Integer.valueOf(level) : null;
            spec.rowGroupBytes = Long.parseLong(take("block.size", spec.rowGroupBytes));
            spec.pageBytes = Integer.parseInt(take("page.size", spec.pageBytes));
            spec.pageRows = Integer.parseInt(take("page.row.count.limit", spec.pageRows));
            spec.dictionaryBytes =
                    Integer.parseInt(take("dictionary.page.size", spec.dictionaryBytes));
            spec.version2Pages =
                    WriterVersion.fromString(take("writer.version", "v1"))
                            == WriterVersion.PARQUET_2_0;
            spec.statisticsLength =
                    Integer.parseInt(take("statistics.truncate.length", spec.statisticsLength));
            spec.columnIndexLength =
                    Integer.parseInt(take("columnindex.truncate.length", spec.columnIndexLength));
            boolean bloomFilters = flag("bloom.filter.enabled", false);
            for (String[] path : schema.getPaths()) {
                applyToLeaf(spec, String.join(".", path), bloomFilters);
            }
        } catch (IllegalArgumentException e) {
            return Optional.of("an option of Parquet has an odd value: " + e.getMessage());
        }
        return options.keySet().stream()
                .findFirst()
                .map(key -> "the native writer does not know the option " + key);
    }

    private void applyToLeaf(WriteSpec spec, String path, boolean bloomFilters) {
        WriteSpec.Column column = spec.column(path);
        column.dictionary = flag("enable.dictionary#" + path, spec.dictionary);
        long distinct = Long.parseLong(take("bloom.filter.expected.ndv#" + path, 0));
        column.bloomDistinct = distinct > 0 ? distinct : null;
        // To parquet-java, a number of distinct values asks for a filter.
        column.bloomFilter = flag("bloom.filter.enabled#" + path, bloomFilters) || distinct > 0;
        column.bloomFpp = Double.parseDouble(take("bloom.filter.fpp#" + path, column.bloomFpp));
    }

    private boolean flag(String key, boolean otherwise) {
        String value = take(key, otherwise);
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(value);
        }
        return Boolean.parseBoolean(value);
    }

    private String take(String key, Object otherwise) {
        String value = options.remove(PREFIX + key);
        return value == null ? String.valueOf(otherwise) : value.trim();
    }
}
