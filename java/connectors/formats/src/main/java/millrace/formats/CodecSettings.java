package millrace.formats;

import millrace.runtime.lines.FlinkLine;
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

    /** For a behaviour that only this line of Flink has. */
    void flagOn(FlinkLine line, String name) {
        if (line.isRunning()) {
            json.put(name, true);
        }
    }
}
