package millrace.formats;

import static millrace.formats.JsonFormat.field;
import static millrace.formats.JsonFormat.flag;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import millrace.runtime.connector.Claim;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;

/** One of the formats that wrap changes in JSON. Each holds one of Flink's JSON schemas. */
final class CdcJsonFormat implements Format {
    static final Format DEBEZIUM = new CdcJsonFormat("Debezium", true, List.of());
    static final Format CANAL = new CdcJsonFormat("Canal", false, List.of("database", "table"));
    static final Format MAXWELL = new CdcJsonFormat("Maxwell", false, List.of());
    static final Format OGG = new CdcJsonFormat("Ogg", false, List.of());

    private static final String CODEC = "cdc-json";

    private final String dialect;
    private final String classPrefix;
    private final boolean mayHaveSchema;

    /** The members of a message that an option may filter by. */
    private final List<String> filterable;

    private CdcJsonFormat(String name, boolean mayHaveSchema, List<String> filterable) {
        dialect = name.toLowerCase(Locale.ROOT);
        classPrefix = JsonFormat.PACKAGE + dialect + "." + name + "Json";
        this.mayHaveSchema = mayHaveSchema;
        this.filterable = filterable;
    }

    @Override
    public boolean knows(String option) {
        return JsonFormat.COMMON_OPTIONS.contains(option)
                || (mayHaveSchema && option.equals("schema-include"))
                || filterable.stream().anyMatch(member -> option.equals(member + ".include"));
    }

    @Override
    public Claim<CodecSettings> decoding(DeserializationSchema<RowData> schema) {
        if (!JsonFormat.is(schema, classPrefix + "DeserializationSchema")) {
            return Claim.notMine();
        }
        // The metadata columns come last, and are named by their keys.
        int fields =
                ((InternalTypeInfo<RowData>) schema.getProducedType()).toRowType().getFieldCount();
        int metadata = ((Object[]) field(schema, "metadataConverters")).length;
        CodecSettings settings = JsonFormat.ofDecoder(CODEC, field(schema, "jsonDeserializer"));
        settings.json
                .put("dialect", dialect)
                .put("physicalFields", fields - metadata)
                .put("ignoreParseErrors", flag(schema, "ignoreParseErrors"))
                .put("schemaInclude", mayHaveSchema && flag(schema, "schemaInclude"));

        Map<String, Pattern> patterns = new LinkedHashMap<>();
        for (String member : filterable) {
            Pattern pattern = (Pattern) field(schema, member + "Pattern");
            if (pattern != null) {
                patterns.put(member, pattern);
            }
        }
        patterns.keySet().forEach(settings.json.putArray("filters")::add);
        settings.tutor = patterns.isEmpty() ? null : new CanalFilterTutor(patterns);
        return Claim.of(settings);
    }

    @Override
    public Claim<CodecSettings> encoding(SerializationSchema<RowData> schema) {
        if (!JsonFormat.is(schema, classPrefix + "SerializationSchema")) {
            return Claim.notMine();
        }
        CodecSettings settings = JsonFormat.ofEncoder(CODEC, field(schema, "jsonSerializer"));
        settings.json.put("dialect", dialect);
        return Claim.of(settings);
    }
}
