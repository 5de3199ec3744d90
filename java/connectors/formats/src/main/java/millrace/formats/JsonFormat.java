package millrace.formats;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.table.data.RowData;

/** The format {@code json}. Flink counterpart: JsonFormatFactory. */
final class JsonFormat implements Format {
    static final String PACKAGE = "org.apache.flink.formats.json.";

    /** Those that the formats of change data capture have too. */
    static final Set<String> COMMON_OPTIONS =
            Set.of(
                    "ignore-parse-errors",
                    "timestamp-format.standard",
                    "map-null-key.mode",
                    "map-null-key.literal",
                    "encode.decimal-as-plain-number",
                    "encode.ignore-null-fields");

    private static final String TREE_DECODER = PACKAGE + "JsonRowDataDeserializationSchema";
    private static final String PARSER_DECODER = PACKAGE + "JsonParserRowDataDeserializationSchema";
    private static final String ENCODER = PACKAGE + "JsonRowDataSerializationSchema";

    @Override
    public boolean knows(String option) {
        return COMMON_OPTIONS.contains(option)
                || option.equals("fail-on-missing-field")
                || option.equals("decode.json-parser.enabled");
    }

    @Override
    public Claim<CodecSettings> decoding(DeserializationSchema<RowData> schema) {
        if (!is(schema, TREE_DECODER) && !is(schema, PARSER_DECODER)) {
            return Claim.notMine();
        }
        CodecSettings settings = ofDecoder("json", schema);
        // Only the converter for a projection of nested fields is not a lambda.
        Object converter = field(schema, "runtimeConverter");
        if (converter.getClass().isAnonymousClass()) {
            SortedMap<Integer, List<String>> paths = new TreeMap<>();
            if (!findPaths(field(converter, "val$rowConverter"), List.of(), paths)) {
                return Claim.declined("the projection has both a row and a field of it");
            }
            ArrayNode json = settings.json.putArray("paths");
            for (List<String> path : paths.values()) {
                path.forEach(json.addArray()::add);
            }
        }
        return Claim.of(settings);
    }

    @Override
    public Claim<CodecSettings> encoding(SerializationSchema<RowData> schema) {
        return is(schema, ENCODER) ? Claim.of(ofEncoder("json", schema)) : Claim.notMine();
    }

    /** For C++'s DecodeOptions. */
    static CodecSettings ofDecoder(String codec, Object schema) {
        CodecSettings settings = new CodecSettings(codec);
        settings.json
                .put("isoTimestamps", hasIsoTimestamps(schema))
                .put("failOnMissingField", flag(schema, "failOnMissingField"))
                .put("tree", is(schema, TREE_DECODER))
                .put("bigDecimals", flag(schema, "hasDecimalType"));
        settings.flagOn(FlinkLine.V1_20, "objectsOnly");
        settings.flagOn(FlinkLine.V1_20, "realsOverflow");
        settings.flagOn(FlinkLine.V2_3, "timeFractions");
        return settings;
    }

    /** For C++'s RowWriter. */
    static CodecSettings ofEncoder(String codec, Object schema) {
        CodecSettings settings = new CodecSettings(codec);
        settings.json
                .put("isoTimestamps", hasIsoTimestamps(schema))
                .put("plainDecimals", flag(schema, "encodeDecimalAsPlainNumber"))
                .put("ignoreNullFields", flag(schema, "ignoreNullFields"))
                .put("nullKeyMode", PrivateField.read(schema, "mapNullKeyMode", Enum.class).name())
                .put("nullKeyLiteral", (String) field(schema, "mapNullKeyLiteral"));
        settings.flagOn(FlinkLine.V1_20, "trimsDecimals");
        settings.flagOn(FlinkLine.V2_3, "timeFractions");
        return settings;
    }

    static boolean is(Object schema, String className) {
        return schema.getClass().getName().equals(className);
    }

    static Object field(Object owner, String name) {
        return PrivateField.read(owner, name, Object.class);
    }

    static boolean flag(Object owner, String name) {
        return PrivateField.read(owner, name, Boolean.class);
    }

    private static boolean hasIsoTimestamps(Object schema) {
        return PrivateField.read(schema, "timestampFormat", Enum.class).name().equals("ISO_8601");
    }

    /** Adds the names that lead to each column. False if one column is a part of another. */
    private static boolean findPaths(
            Object converter, List<String> path, Map<Integer, List<String>> paths) {
        if (converter.getClass().getSimpleName().equals("FieldConverter")) {
            paths.put((Integer) field(converter, "outputPos"), path);
            return ((Map<?, ?>) field(converter, "outputPosToPath")).isEmpty();
        }
        Map<?, ?> members = (Map<?, ?>) field(converter, "fieldConverters");
        for (Map.Entry<?, ?> member : members.entrySet()) {
            List<String> longer = new ArrayList<>(path);
            longer.add((String) member.getKey());
            if (!findPaths(member.getValue(), longer, paths)) {
                return false;
            }
        }
        return true;
    }
}
