package millrace.tests.formats;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Seeded messages in all the forms that the encoding allows: fields in any order, repeated or left
 * out, packed or not, with unknown fields and unknown numbers of enums among them.
 */
public final class RandomProtobuf {
    private static final String[] TEXTS = {"", "a", "Aa", "BB", "größer", "😀", "x".repeat(130)};
    private static final int UNKNOWN_FIELD = 100;
    private static final int MAX_DEPTH = 3;

    private final Random random;
    private boolean faults;

    public RandomProtobuf(long seed) {
        random = new Random(seed);
    }

    /** Adds invalid UTF-8, leaves required fields out, and crowds each oneof. */
    RandomProtobuf withFaults() {
        faults = true;
        return this;
    }

    public List<byte[]> of(Descriptor type, int count) throws IOException {
        List<byte[]> messages = new ArrayList<>();
        while (messages.size() < count) {
            messages.add(message(type, 0));
        }
        return messages;
    }

    private byte[] message(Descriptor type, int depth) throws IOException {
        List<FieldDescriptor> fields = new ArrayList<>();
        for (FieldDescriptor field : type.getFields()) {
            fields.addAll(Collections.nCopies(occurrences(field, depth), field));
        }
        Collections.shuffle(fields, random);
        return bytes(
                out -> {
                    for (FieldDescriptor field : fields) {
                        writeField(field, depth, out);
                        if (random.nextInt(10) == 0) {
                            writeUnknown(out);
                        }
                    }
                });
    }

    private int occurrences(FieldDescriptor field, int depth) {
        boolean nested = field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
        boolean inEntry = field.getContainingType().getOptions().getMapEntry();
        if (field.isRequired() || (nested && inEntry)) {
            return faults && random.nextInt(40) == 0 ? 0 : 1 + random.nextInt(2);
        } else if (nested && depth >= MAX_DEPTH) {
            return 0;
        } else if (field.getRealContainingOneof() != null && !faults && random.nextInt(3) != 0) {
            return 0;
        }
        boolean many = field.isRepeated() && depth == 0 && random.nextInt(12) == 0;
        return random.nextInt(many ? 30 : 3);
    }

    private void writeField(FieldDescriptor field, int depth, CodedOutputStream out)
            throws IOException {
        if (field.isPackable() && random.nextBoolean()) {
            out.writeByteArray(
                    field.getNumber(),
                    bytes(
                            packed -> {
                                for (int i = random.nextInt(4); i > 0; i--) {
                                    writeValue(field, depth, packed);
                                }
                            }));
        } else {
            out.writeTag(field.getNumber(), field.getLiteType().getWireType());
            writeValue(field, depth, out);
        }
    }

    private void writeValue(FieldDescriptor field, int depth, CodedOutputStream out)
            throws IOException {
        long number = random.nextLong() >> random.nextInt(64);
        switch (field.getType()) {
            case FLOAT -> out.writeFloatNoTag(number / 8f);
            case DOUBLE -> out.writeDoubleNoTag(number / 10.0);
            case FIXED32, SFIXED32 -> out.writeFixed32NoTag((int) number);
            case FIXED64, SFIXED64 -> out.writeFixed64NoTag(number);
            case BOOL -> out.writeInt64NoTag(random.nextBoolean() ? 0 : number);
            case ENUM -> {
                List<EnumValueDescriptor> values = field.getEnumType().getValues();
                int known = values.get(random.nextInt(values.size())).getNumber();
                out.writeEnumNoTag(random.nextInt(12) == 0 ? (int) number : known);
            }
            case STRING, BYTES -> out.writeByteArrayNoTag(text());
            case MESSAGE -> out.writeByteArrayNoTag(message(field.getMessageType(), depth + 1));
            case GROUP -> {
                out.writeRawBytes(message(field.getMessageType(), depth + 1));
                out.writeTag(field.getNumber(), WireFormat.WIRETYPE_END_GROUP);
            }
            default -> out.writeInt64NoTag(number);
        }
    }

    private byte[] text() {
        String text = TEXTS[random.nextInt(TEXTS.length)];
        byte[] bytes =
                (random.nextBoolean() ? text : text + random.nextInt(50))
                        .getBytes(StandardCharsets.UTF_8);
        if (faults && bytes.length > 0 && random.nextInt(30) == 0) {
            bytes[random.nextInt(bytes.length)] = (byte) (0x80 + random.nextInt(128));
        }
        return bytes;
    }

    private void writeUnknown(CodedOutputStream out) throws IOException {
        switch (random.nextInt(5)) {
            case 0 -> out.writeInt64(UNKNOWN_FIELD, random.nextLong());
            case 1 -> out.writeFixed32(UNKNOWN_FIELD, random.nextInt());
            case 2 -> out.writeFixed64(UNKNOWN_FIELD << 12, random.nextLong());
            case 3 -> out.writeByteArray(UNKNOWN_FIELD, text());
            default -> {
                out.writeTag(UNKNOWN_FIELD, WireFormat.WIRETYPE_START_GROUP);
                writeUnknown(out);
                out.writeTag(UNKNOWN_FIELD, WireFormat.WIRETYPE_END_GROUP);
            }
        }
    }

    interface Writing {
        void to(CodedOutputStream out) throws IOException;
    }

    static byte[] bytes(Writing writing) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes, 256);
        writing.to(out);
        out.flush();
        return bytes.toByteArray();
    }
}
