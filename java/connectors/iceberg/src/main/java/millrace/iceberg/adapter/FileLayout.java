package millrace.iceberg.adapter;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import millrace.columnar.Conventions;
import millrace.columnar.WriteSpec;
import millrace.runtime.PrivateMethod;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.flink.data.FlinkParquetWriters;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The schema and the settings of a sink's Parquet files. Iceberg's own code makes the one and
 * parses the other, so a table that it would fail on is {@link Declined}, and fails with its error.
 */
final class FileLayout implements Serializable {
    private static final long serialVersionUID = 1L;

    final Schema schema;
    final WriteSpec spec;

    /** The primitive fields, in the order of a file's columns. */
    final List<NestedField> leaves = new ArrayList<>();

    /**
     * @param type of the rows that are written
     * @param declared what Iceberg's writer takes them for
     * @param context the method of Iceberg's Parquet.WriteBuilder.Context for this kind of file
     */
    FileLayout(
            Schema schema,
            RowType type,
            RowType declared,
            Map<String, String> properties,
            String context) {
        this.schema = schema;
        addLeaves(schema.asStruct());
        Object message = messageType(schema);
        int[] fields = IntStream.range(0, type.getFieldCount()).toArray();
        spec = new WriteSpec(type, fields, message, Conventions.ICEBERG);
        spec.footer.put("iceberg.schema", SchemaParser.toJson(schema));
        requireWritable();

        Class<?> parser = Members.iceberg("parquet.Parquet$WriteBuilder$Context");
        Class<?> messageType = Members.parquet("schema.MessageType");
        try {
            PrivateMethod.invoke(
                    Members.method(
                            FlinkParquetWriters.class,
                            "buildWriter",
                            LogicalType.class,
                            messageType),
                    null,
                    declared,
                    message);
            Object settings =
                    PrivateMethod.invoke(
                            Members.method(parser, context, Map.class), null, properties);
            configure(settings);
            configureColumns(
                    settings,
                    PrivateMethod.invoke(Members.method(messageType, "getPaths"), message));
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            throw new Declined("Iceberg's writer would fail: " + e.getMessage());
        }
        requireWritable();
    }

    /** A MessageType of Iceberg's copy of parquet-java. */
    static Object messageType(Schema schema) {
        return PrivateMethod.invoke(
                Members.method(ParquetSchemaUtil.class, "convert", Schema.class, String.class),
                null,
                schema,
                "table");
    }

    private void requireWritable() {
        spec.refusal()
                .ifPresent(
                        what -> {
                            throw new Declined(what + " has no native writer");
                        });
    }

    private void addLeaves(Type.NestedType type) {
        for (NestedField field : type.fields()) {
            if (field.type().isNestedType()) {
                addLeaves(field.type().asNestedType());
            } else {
                leaves.add(field);
            }
        }
    }

    private void configure(Object settings) {
        spec.codec = Members.<Enum<?>>read(settings, "codec").name();
        spec.rowGroupBytes = Members.<Integer>read(settings, "rowGroupSize");
        spec.pageBytes = Members.read(settings, "pageSize");
        spec.pageRows = Members.read(settings, "pageRowLimit");
        spec.dictionary = Members.read(settings, "dictionaryEnabled");
        spec.dictionaryBytes = Members.read(settings, "dictionaryPageSize");
        spec.bloomMaxBytes = Members.read(settings, "bloomFilterMaxBytes");
        spec.version2Pages =
                Members.<Enum<?>>read(settings, "writerVersion").name().equals("PARQUET_2_0");
        String level = Members.read(settings, "compressionLevel");
        if (level != null && spec.codec.equals("ZSTD")) {
            spec.codecLevel = Integer.valueOf(level.trim());
        } else if (level != null && spec.codec.equals("GZIP")) {
            throw new Declined("it sets a level of GZIP");
        }
    }

    private void configureColumns(Object settings, List<String[]> paths) {
        Map<String, String> blooms = Members.read(settings, "columnBloomFilterEnabled");
        Map<String, String> rates = Members.read(settings, "columnBloomFilterFpp");
        Map<String, String> counts = Members.read(settings, "columnBloomFilterNdv");
        Map<String, String> statistics = Members.read(settings, "columnStatsEnabled");
        for (int i = 0; i < leaves.size(); i++) {
            String name = schema.findColumnName(leaves.get(i).fieldId());
            WriteSpec.Column column = spec.column(String.join(".", paths.get(i)));
            column.statistics = Boolean.parseBoolean(statistics.getOrDefault(name, "true"));
            if (!blooms.containsKey(name)) {
                continue;
            }
            // To parquet-java, a number of distinct values turns a filter on.
            column.bloomFilter = Boolean.parseBoolean(blooms.get(name)) || counts.containsKey(name);
            if (rates.containsKey(name)) {
                column.bloomFpp = Double.parseDouble(rates.get(name));
            }
            if (counts.containsKey(name)) {
                column.bloomDistinct = Long.valueOf(counts.get(name));
            }
        }
    }
}
