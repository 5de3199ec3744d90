package millrace.formats;

import java.util.Optional;
import java.util.Set;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.data.RowData;

/** Flink's three Avro formats. They convert rows alike, around different schemas of records. */
enum AvroFormat implements Format {
    PLAIN("avro", "Avro"),
    CONFLUENT("avro-confluent", "registry.confluent.ConfluentRegistryAvro"),
    DEBEZIUM("debezium-avro-confluent", "registry.confluent.ConfluentRegistryAvro");

    private static final String PACKAGE = "org.apache.flink.formats.avro.";
    private static final Set<String> PLAIN_OPTIONS = Set.of("encoding", "timestamp_mapping.legacy");
    private static final Set<String> REGISTRY_OPTIONS =
            Set.of(
                    "url",
                    "subject",
                    "schema",
                    "schema-registry.url",
                    "schema-registry.subject",
                    "schema-registry.schema",
                    "properties",
                    "ssl.keystore.location",
                    "ssl.keystore.password",
                    "ssl.truststore.location",
                    "ssl.truststore.password",
                    "basic-auth.credentials-source",
                    "basic-auth.user-info",
                    "bearer-auth.credentials-source",
                    "bearer-auth.token");

    /** How Flink names its classes and fields for one direction. */
    enum Direction {
        DECODING("DeserializationSchema", "avroDeserializer", "AvroToRowDataConverters$"),
        ENCODING("SerializationSchema", "avroSerializer", "RowDataToAvroConverters$");

        private final String suffix;
        private final String insideDebezium;
        private final String converters;

        Direction(String suffix, String insideDebezium, String converters) {
            this.suffix = suffix;
            this.insideDebezium = insideDebezium;
            this.converters = converters;
        }
    }

    private final String codec;
    private final String recordSchemaPrefix;

    AvroFormat(String codec, String recordSchemaPrefix) {
        this.codec = codec;
        this.recordSchemaPrefix = recordSchemaPrefix;
    }

    @Override
    public boolean knows(String option) {
        return this == PLAIN
                ? PLAIN_OPTIONS.contains(option)
                : REGISTRY_OPTIONS.contains(option) || option.startsWith("properties.");
    }

    @Override
    public Claim<CodecSettings> decoding(DeserializationSchema<RowData> schema) {
        return claim(schema, Direction.DECODING);
    }

    @Override
    public Claim<CodecSettings> encoding(SerializationSchema<RowData> schema) {
        return claim(schema, Direction.ENCODING);
    }

    /** The schema of Avro's records within one of rows, if all the classes are Flink's own. */
    Optional<Object> recordSchema(Object schema, Direction direction) {
        Object rows = schema;
        if (this == DEBEZIUM) {
            if (!is(schema, "registry.confluent.debezium.DebeziumAvro" + direction.suffix)) {
                return Optional.empty();
            }
            rows = PrivateField.read(schema, direction.insideDebezium, Object.class);
        }
        if (!is(rows, "AvroRowData" + direction.suffix)) {
            return Optional.empty();
        }
        Object converter = PrivateField.read(rows, "runtimeConverter", Object.class);
        Object records = PrivateField.read(rows, "nestedSchema", Object.class);
        return converter.getClass().getName().startsWith(PACKAGE + direction.converters)
                        && is(records, recordSchemaPrefix + direction.suffix)
                ? Optional.of(records)
                : Optional.empty();
    }

    private Claim<CodecSettings> claim(Object schema, Direction direction) {
        Object records = recordSchema(schema, direction).orElse(null);
        if (records == null) {
            return Claim.notMine();
        }
        AvroLibrary avro = AvroLibrary.of(records);
        Optional<String> objection = avro.objection();
        if (objection.isPresent()) {
            return Claim.declined(objection.get());
        }
        Object own = avro.parse(PrivateField.read(records, "schemaString", String.class));
        Optional<ObjectNode> plan = AvroPlans.of(avro, own, own);
        if (plan.isEmpty()) {
            return Claim.declined("the Avro schema is too large or too deep");
        }
        boolean json = PrivateField.read(records, "encoding", Enum.class).name().equals("JSON");
        CodecSettings settings = new CodecSettings(json ? "avro-json" : codec);
        settings.json.set("plan", plan.get());
        settings.tutor =
                direction == Direction.DECODING
                        ? new AvroDecodingTutor(this, json, avro.packageName())
                        : new AvroEncodingTutor(this, json, avro.packageName());
        return Claim.of(settings);
    }

    private static boolean is(Object schema, String className) {
        return schema.getClass().getName().equals(PACKAGE + className);
    }
}
