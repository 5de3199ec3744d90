package millrace.columnar;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import millrace.runtime.TypeJson;
import millrace.runtime.functions.ZoneJson;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** What all the Parquet files of one sink share. The defaults are parquet-java's. */
public final class WriteSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final Set<String> CODECS =
            Set.of("UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW");

    /** The options of one leaf. */
    public static final class Column implements Serializable {
        private static final long serialVersionUID = 1L;

        /** Null to follow {@link WriteSpec#dictionary}. */
        public Boolean dictionary;

        public boolean statistics = true;
        public boolean bloomFilter;

        /** How many distinct values a row group is expected to have, or null. */
        public Long bloomDistinct;

        public double bloomFpp = 0.01;
    }

    /** The name of a constant of parquet-java's CompressionCodecName, in any case. */
    public String codec = "UNCOMPRESSED";

    /** Null for the default of parquet-java's codec. */
    public Integer codecLevel;

    public long rowGroupBytes = 128 << 20;
    public int pageBytes = 1 << 20;
    public int pageRows = 20_000;
    public boolean dictionary = true;
    public int dictionaryBytes = 1 << 20;
    public boolean version2Pages;
    public boolean pageChecksums = true;
    public int bloomMaxBytes = 1 << 20;

    /** To how many bytes the bounds of strings are cut in the footer. */
    public int statisticsLength = Integer.MAX_VALUE;

    public int columnIndexLength = 64;
    public final Map<String, String> footer = new LinkedHashMap<>();

    final RowType type;
    private final int[] fields;
    private final Conventions conventions;
    private final Map<String, Column> columns = new HashMap<>();

    /** Null if the message type is not of a known form. */
    private final SchemaNode schema;

    /**
     * @param type of the batches and rows that are written
     * @param fields those that the file has, in its order
     * @param messageType the schema that the connector's own code gives such a file: a MessageType
     *     of parquet-java, under any package name. Its fields pair with the type's by position.
     */
    public WriteSpec(RowType type, int[] fields, Object messageType, Conventions conventions) {
        this.type = type;
        this.fields = fields.clone();
        this.conventions = conventions;
        schema = copyOf(messageType);
    }

    private static SchemaNode copyOf(Object messageType) {
        try {
            return new SchemaNode(messageType);
        } catch (ReflectiveOperationException | ClassCastException e) {
            return null;
        }
    }

    /**
     * @param path the names down to a leaf, with dots between them: {@code tags.list.element}
     */
    public Column column(String path) {
        return columns.computeIfAbsent(path, unused -> new Column());
    }

    /** Why such files cannot be written, as a phrase for EXPLAIN. Loads no library. */
    public Optional<String> refusal() {
        if (schema == null) {
            return Optional.of("an unknown version of parquet-java");
        }
        if (!CODECS.contains(codecName())) {
            return Optional.of("the Parquet codec " + codecName());
        }
        if (codecName().equals("GZIP") && level() != null && (level() < 1 || level() > 9)) {
            return Optional.of("the GZIP level " + codecLevel);
        }
        if (rowGroupBytes <= 0
                || pageBytes <= 0
                || pageRows <= 0
                || dictionaryBytes < 0
                || statisticsLength <= 0
                || columnIndexLength <= 0) {
            return Optional.of("a Parquet size that is not positive");
        }
        for (Column column : columns.values()) {
            boolean isRate = column.bloomFpp > 0 && column.bloomFpp < 1;
            if (column.bloomFilter && (!isRate || bloomMaxBytes < 32)) {
                return Optional.of("the size or the error rate of a Parquet bloom filter");
            }
        }
        List<LogicalType> written = new ArrayList<>();
        for (int field : fields) {
            written.add(type.getTypeAt(field));
        }
        return WritableTypes.refusal(written, schema, 1);
    }

    private String codecName() {
        return codec.toUpperCase(Locale.ROOT);
    }

    /** To zlib, -1 is its default. */
    private Integer level() {
        boolean isDefault = codecName().equals("GZIP") && Integer.valueOf(-1).equals(codecLevel);
        return isDefault ? null : codecLevel;
    }

    /** The demand for the fields that are written. */
    String demand() {
        ArrayNode demand = JsonNodeFactory.instance.arrayNode();
        type.getFields().forEach(unused -> demand.add(false));
        for (int field : fields) {
            demand.set(field, demand.booleanNode(true));
        }
        return demand.toString();
    }

    /** As columnar/writing/write_spec.cc reads it. It has the zone of the JVM that calls. */
    String toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.set("type", TypeJson.of(type));
        ArrayNode positions = json.putArray("fields");
        for (int field : fields) {
            positions.add(field);
        }
        describe(schema, null, json.putObject("schema"));
        json.put("conventions", conventions.name());
        if (conventions == Conventions.FLINK_LOCAL) {
            json.set("zone", ZoneJson.classic(TimeZone.getDefault()));
        }
        json.put("codec", codecName()).put("codecLevel", level());
        json.put("rowGroupBytes", rowGroupBytes).put("dictionaryBytes", dictionaryBytes);
        json.put("pageBytes", pageBytes).put("pageRows", pageRows);
        json.put("version2Pages", version2Pages).put("pageChecksums", pageChecksums);
        json.put("statisticsLength", statisticsLength).put("columnIndexLength", columnIndexLength);
        ArrayNode pairs = json.putArray("footer");
        footer.forEach((key, value) -> pairs.addObject().put("key", key).put("value", value));
        return json.toString();
    }

    /** The root's path is null. */
    private void describe(SchemaNode node, String path, ObjectNode json) {
        node.describe(json);
        ArrayNode children = json.putArray("children");
        for (SchemaNode child : node.children) {
            String below = path == null ? child.name : path + "." + child.name;
            describe(child, below, children.addObject());
        }
        if (!node.isLeaf()) {
            return;
        }
        Column column = columns.getOrDefault(path, new Column());
        json.put("dictionary", column.dictionary == null ? dictionary : column.dictionary);
        json.put("statistics", column.statistics);
        if (column.bloomFilter) {
            json.putObject("bloom")
                    .put("bytes", bloomMaxBytes)
                    .put("distinct", column.bloomDistinct == null ? 0 : column.bloomDistinct)
                    .put("fpp", column.bloomFpp);
        }
    }
}
