package millrace.tests.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.iceberg.shaded.org.apache.parquet.io.LocalInputFile;
import org.apache.iceberg.util.ByteBuffers;

/** What manifests and footers say of a table's files. */
final class DataFiles {
    private DataFiles() {}

    static Path path(ContentFile<?> file) {
        return Path.of(file.location().replaceFirst("^file:", ""));
    }

    static ParquetMetadata footer(ContentFile<?> file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(path(file)))) {
            return reader.getFooter();
        }
    }

    /** Those of the footer. A deletion vector has none. */
    static Map<String, String> keysAndValues(ContentFile<?> file) throws IOException {
        return file.format() == FileFormat.PARQUET
                ? new TreeMap<>(footer(file).getFileMetaData().getKeyValueMetaData())
                : Map.of();
    }

    /** C++ wrote it, and its manifest is right about its bytes. */
    static void assertNative(ContentFile<?> file) throws IOException {
        ParquetMetadata footer = footer(file);
        assertThat(footer.getFileMetaData().getCreatedBy()).contains("millrace");
        assertThat(file.fileSizeInBytes()).isEqualTo(Files.size(path(file)));
        assertThat(file.splitOffsets()).isEqualTo(ParquetUtil.getSplitOffsets(footer));
    }

    /** All that does not depend on how well the file is compressed. */
    static Map<String, Object> statistics(ContentFile<?> file) {
        Map<String, Object> facts = new TreeMap<>();
        facts.put("partition", file.specId() + " " + path(file).getParent().getFileName());
        facts.put("rows", List.of(file.recordCount(), String.valueOf(file.sortOrderId())));
        facts.put("sized", new TreeMap<>(file.columnSizes()).keySet().toString());
        put(facts, "values", file.valueCounts());
        put(facts, "nulls", file.nullValueCounts());
        put(facts, "nans", file.nanValueCounts());
        put(facts, "lower", file.lowerBounds());
        put(facts, "upper", file.upperBounds());
        return facts;
    }

    private static void put(Map<String, Object> facts, String name, Map<Integer, ?> byField) {
        if (byField != null) {
            byField.forEach(
                    (id, value) ->
                            facts.put(
                                    name + " " + id,
                                    value instanceof ByteBuffer bytes ? hex(bytes) : value));
        }
    }

    private static String hex(ByteBuffer bytes) {
        String hex = HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes));
        return hex.length() <= 64 ? hex : hex.length() + " digits, hash " + hex.hashCode();
    }
}
