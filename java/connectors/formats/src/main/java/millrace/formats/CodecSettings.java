package millrace.formats;

import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** What a {@link Format} has to say to its codec. */
final class CodecSettings {
    /** The codec's name in codecs.cc. */
    final String codec;

    final ObjectNode json = JsonNodeFactory.instance.objectNode();

    /** Null if the codec has nothing to learn. */
    Tutor tutor;

    CodecSettings(String codec) {
        this.codec = codec;
    }
}
