package millrace.formats;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.Charset;
import java.util.BitSet;
import java.util.Optional;
import millrace.runtime.PrivateField;
import millrace.runtime.connector.Claim;
import millrace.runtime.functions.JvmFacts;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.table.data.RowData;

/** The format raw. */
final class RawFormat implements Format {
    private static final String PACKAGE = "org.apache.flink.formats.raw.";

    /** C++'s CharsetKind::kTable. The kinds from there on need a table. */
    private static final int TABLE = 5;

    @Override
    public boolean knows(String option) {
        return option.equals("charset") || option.equals("endianness");
    }

    @Override
    public Claim<CodecSettings> decoding(DeserializationSchema<RowData> schema) {
        return claim(schema, "RawFormatDeserializationSchema", true);
    }

    @Override
    public Claim<CodecSettings> encoding(SerializationSchema<RowData> schema) {
        return claim(schema, "RawFormatSerializationSchema", false);
    }

    private static Claim<CodecSettings> claim(Object schema, String className, boolean decodes) {
        if (!schema.getClass().getName().equals(PACKAGE + className)) {
            return Claim.notMine();
        }
        String charset = PrivateField.read(schema, "charsetName", String.class);
        int kind = JvmFacts.answer("text/charset", charset)[0];
        CodecSettings settings = new CodecSettings("raw");
        settings.json
                .put("bigEndian", PrivateField.read(schema, "isBigEndian", Boolean.class))
                .put("charset", charset)
                .put("charsetKind", kind);
        if (kind >= TABLE) {
            settings.tutor = new CharsetTutor(charset, decodes);
        }
        return Claim.of(settings);
    }

    /** Sends the pages of the task's JVM's table for a charset, as messages need them. */
    private static final class CharsetTutor implements Tutor {
        private static final long serialVersionUID = 1L;

        private final String charset;
        private final boolean decodes;
        private final BitSet sent = new BitSet();

        CharsetTutor(String charset, boolean decodes) {
            this.charset = charset;
            this.decodes = decodes;
        }

        @Override
        public Optional<String> lesson(Object schema, byte[] message) {
            BitSet pages = new BitSet();
            pages.set(0);
            Charset resolved = Charset.forName(charset);
            if (!decodes) {
                new String(message, resolved).codePoints().forEach(code -> pages.set(code >> 8));
            } else if (resolved.newEncoder().maxBytesPerChar() > 1) {
                for (byte lead : message) {
                    pages.set(lead & 0xFF);
                }
            }
            pages.andNot(sent);
            sent.or(pages);
            ArrayNode lesson = JsonNodeFactory.instance.arrayNode();
            pages.stream().forEach(number -> addPage(number, lesson));
            return pages.isEmpty() ? Optional.empty() : Optional.of(lesson.toString());
        }

        private void addPage(int number, ArrayNode lesson) {
            String topic = (decodes ? "text/decode/" : "text/encode/") + charset;
            LongBuffer page =
                    ByteBuffer.wrap(JvmFacts.answer(topic, String.valueOf(number)))
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .asLongBuffer();
            ArrayNode entries = lesson.addObject().put("number", number).putArray("entries");
            while (page.hasRemaining()) {
                entries.add(page.get());
            }
        }
    }
}
