package millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import java.util.Set;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;

/** The format protobuf. */
final class ProtobufFormat implements Format {
    private static final String PACKAGE = "org.apache.flink.formats.protobuf.";
    private static final Set<String> OPTIONS =
            Set.of(
                    "message-class-name",
                    "ignore-parse-errors",
                    "read-default-values",
                    "write-null-string-literal");

    @Override
    public boolean knows(String option) {
        return OPTIONS.contains(option);
    }

    @Override
    public Claim<CodecSettings> decoding(DeserializationSchema<RowData> schema) {
        return claim(schema, "deserialize.PbRowDataDeserializationSchema", "formatConfig");
    }

    @Override
    public Claim<CodecSettings> encoding(SerializationSchema<RowData> schema) {
        return claim(schema, "serialize.PbRowDataSerializationSchema", "pbFormatConfig");
    }

    private static Claim<CodecSettings> claim(Object schema, String className, String configField) {
        if (!schema.getClass().getName().equals(PACKAGE + className)) {
            return Claim.notMine();
        }
        if (FlinkLine.V1_20.isRunning()) {
            return Claim.declined("Flink 1.20 has another release of Protobuf");
        }
        Object config = PrivateField.read(schema, configField, Object.class);
        CodecSettings settings = new CodecSettings("protobuf");
        for (String flag : new String[] {"ignoreParseErrors", "readDefaultValues"}) {
            settings.json.put(flag, PrivateField.read(config, flag, Boolean.class));
        }
        String literal = PrivateField.read(config, "writeNullStringLiterals", String.class);
        if (standsForItself(literal)) {
            settings.json.put("nullLiteral", literal);
        }
        String messageClass = PrivateField.read(config, "messageClassName", String.class);
        Optional<String> refusal;
        try {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            refusal =
                    new ProtobufSchema(settings.json)
                            .describe(Class.forName(messageClass, true, loader));
        } catch (ReflectiveOperationException e) {
            refusal = Optional.of("the descriptor of " + messageClass + " cannot be read: " + e);
        }
        return refusal.map(Claim::<CodecSettings>declined).orElse(Claim.of(settings));
    }

    /** Flink puts the literal between quotes in the code that it generates, as it is. */
    private static boolean standsForItself(String literal) {
        return literal.chars().noneMatch(c -> "\\\"\r\n".indexOf(c) >= 0)
                && UTF_8.newEncoder().canEncode(literal);
    }
}
