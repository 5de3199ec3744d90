package millrace.formats;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import millrace.runtime.connector.Claim;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/** Finds the native codec for one of a table's formats, or says why there is none. */
public final class Formats {
    private static final Map<String, Format> ALL = new HashMap<>();

    static {
        ALL.put("avro", AvroFormat.PLAIN);
        ALL.put("avro-confluent", AvroFormat.CONFLUENT);
        ALL.put("debezium-avro-confluent", AvroFormat.DEBEZIUM);

        ALL.put("csv", new CsvFormat());

        ALL.put("json", new JsonFormat());
        ALL.put("debezium-json", CdcJsonFormat.DEBEZIUM);
        ALL.put("canal-json", CdcJsonFormat.CANAL);
        ALL.put("maxwell-json", CdcJsonFormat.MAXWELL);
        ALL.put("ogg-json", CdcJsonFormat.OGG);

        ALL.put("protobuf", new ProtobufFormat());
        ALL.put("raw", new RawFormat());
    }

    private Formats() {}

    /**
     * @param formatKey the option that names the format: "format", "key.format" or "value.format"
     */
    public static Claim<Codec> decoding(
            Map<String, String> tableOptions,
            String formatKey,
            DeserializationSchema<RowData> schema) {
        return claim(
                tableOptions,
                formatKey,
                format -> format.decoding(schema),
                settings ->
                        new Codec(
                                settings,
                                ((InternalTypeInfo<RowData>) schema.getProducedType()).toRowType()),
                MessageDecoder::refusal);
    }

    /**
     * @param rowType of the rows that {@code schema} takes
     */
    public static Claim<Codec> encoding(
            Map<String, String> tableOptions,
            String formatKey,
            SerializationSchema<RowData> schema,
            RowType rowType) {
        return claim(
                tableOptions,
                formatKey,
                format -> format.encoding(schema),
                settings -> new Codec(settings, rowType),
                MessageEncoder::refusal);
    }

    static Claim<Codec> claim(
            Map<String, String> tableOptions,
            String formatKey,
            Function<Format, Claim<CodecSettings>> examine,
            Function<CodecSettings, Codec> plan,
            Function<Codec, Optional<String>> refusal) {
        String name = tableOptions.get(formatKey);
        Format format = ALL.get(name);
        if (format == null) {
            return Claim.declined("the format " + name + " has no native codec");
        }
        String prefix = formatKey.substring(0, formatKey.length() - "format".length()) + name + ".";
        for (String option : tableOptions.keySet()) {
            if (option.startsWith(prefix) && !format.knows(option.substring(prefix.length()))) {
                return Claim.declined("the native codec does not know the option " + option);
            }
        }
        Claim<CodecSettings> settings = examine.apply(format);
        if (settings.value().isEmpty()) {
            return Claim.declined(
                    settings.reason().orElse("the format " + name + " is not Flink's own"));
        }
        Codec codec = plan.apply(settings.value().get());
        return refusal.apply(codec).map(Claim::<Codec>declined).orElse(Claim.of(codec));
    }
}
