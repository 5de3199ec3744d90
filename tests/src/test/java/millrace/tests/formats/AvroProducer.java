package millrace.tests.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/**
 * Seeded messages of any Avro schema, with the liberties that other writers than Flink take:
 * several blocks, blocks with sizes, repeated keys and padded decimals. A field named op gets
 * Debezium's.
 */
public final class AvroProducer {
    private static final List<String> TEXTS =
            List.of(
                    "",
                    "a",
                    "Aa",
                    "BB",
                    "AaBB",
                    "BBAa",
                    "größer",
                    "長い",
                    "😀",
                    "twenty letters or so");

    private final Random random;

    public AvroProducer(long seed) {
        random = new Random(seed);
    }

    /** JSON, from a text that has single quotes. */
    public static String json(String text) {
        return text.replace('\'', '"');
    }

    /** A record's schema. A field is "name: type", and further attributes may follow. */
    public static String record(String name, String... fields) {
        List<String> members = new ArrayList<>();
        for (String field : fields) {
            members.add("{'name':'" + field.replaceFirst(": ", "','type':") + "}");
        }
        return json("{'type':'record','name':'%s','fields':%s}".formatted(name, members));
    }

    public List<byte[]> of(String schema, int count) throws IOException {
        return of(new byte[0], schema, count);
    }

    /** Registers the schema, and gives each message its id. */
    public List<byte[]> of(SchemaRegistry registry, String schema, int count) throws Exception {
        int id = registry.register("writer" + Integer.toHexString(schema.hashCode()), schema);
        return of(ByteBuffer.allocate(5).putInt(1, id).array(), schema, count);
    }

    private List<byte[]> of(byte[] header, String schema, int count) throws IOException {
        Schema parsed = new Schema.Parser().parse(schema);
        List<byte[]> messages = new ArrayList<>();
        while (messages.size() < count) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            bytes.write(header);
            write(parsed, "", encoder(bytes));
            messages.add(bytes.toByteArray());
        }
        return messages;
    }

    private void write(Schema schema, String field, BinaryEncoder out) throws IOException {
        switch (schema.getType()) {
            case NULL -> out.writeNull();
            case BOOLEAN -> out.writeBoolean(random.nextBoolean());
            case INT -> out.writeInt(number(schema));
            case LONG ->
                    out.writeLong(
                            random.nextLong()
                                    >> (schema.getLogicalType() == null ? random.nextInt(64) : 22));
            case FLOAT -> out.writeFloat((float) random.nextGaussian());
            case DOUBLE -> out.writeDouble(random.nextGaussian());
            case STRING -> out.writeString(field.equals("op") ? op() : text());
            case BYTES ->
                    out.writeBytes(
                            schema.getLogicalType() == null
                                    ? text().getBytes(UTF_8)
                                    : number(1 + random.nextInt(20)));
            case FIXED -> out.writeFixed(number(schema.getFixedSize()));
            case ENUM -> out.writeEnum(random.nextInt(schema.getEnumSymbols().size()));
            case ARRAY, MAP -> writeBlocks(schema, out);
            case RECORD -> {
                for (Schema.Field part : schema.getFields()) {
                    write(part.schema(), part.name(), out);
                }
            }
            case UNION -> {
                List<Schema> branches = schema.getTypes();
                int index = random.nextInt(branches.size());
                if (branches.get(index).isNullable()) {
                    index = random.nextInt(branches.size());
                }
                out.writeIndex(index);
                write(branches.get(index), field, out);
            }
        }
    }

    private void writeBlocks(Schema schema, BinaryEncoder out) throws IOException {
        boolean map = schema.getType() == Schema.Type.MAP;
        for (int blocks = random.nextInt(3); blocks > 0; blocks--) {
            int count = 1 + random.nextInt(map && random.nextInt(4) == 0 ? 30 : 3);
            ByteArrayOutputStream block = new ByteArrayOutputStream();
            BinaryEncoder items = encoder(block);
            for (int i = 0; i < count; i++) {
                if (map) {
                    items.writeString(text() + random.nextInt(20));
                }
                write(map ? schema.getValueType() : schema.getElementType(), "", items);
            }
            boolean sized = random.nextInt(4) == 0;
            out.writeLong(sized ? -count : count);
            if (sized) {
                out.writeLong(block.size());
            }
            out.writeFixed(block.toByteArray());
        }
        out.writeLong(0);
    }

    private int number(Schema schema) {
        boolean plain = schema.getLogicalType() == null;
        return plain ? random.nextInt() >> random.nextInt(32) : random.nextInt(50_000);
    }

    /** In two's complement, and mostly far smaller than the bytes could hold. */
    private byte[] number(int size) {
        BigInteger value = new BigInteger(random.nextInt(1 + random.nextInt(8 * size)), random);
        value = random.nextBoolean() ? value : value.not();
        byte[] bytes = new byte[size];
        for (int i = 0; i < size; i++) {
            bytes[i] = value.shiftRight(8 * (size - 1 - i)).byteValue();
        }
        return bytes;
    }

    private String text() {
        return TEXTS.get(random.nextInt(TEXTS.size()));
    }

    private String op() {
        return String.valueOf("ccruud".charAt(random.nextInt(6)));
    }

    private static BinaryEncoder encoder(ByteArrayOutputStream bytes) {
        return EncoderFactory.get().directBinaryEncoder(bytes, null);
    }
}
