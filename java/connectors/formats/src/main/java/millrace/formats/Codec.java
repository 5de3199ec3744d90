package millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import millrace.runtime.NativeLibrary;
import millrace.runtime.TypeJson;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.util.RawValue;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.InstantiationUtil;

/** The plan of a native decoder or encoder, which travels to the TaskManagers. */
public final class Codec implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final String settings;
    private final Tutor tutor;
    private final RowType rowType;
    private final String buildId = NativeLibrary.buildId();

    Codec(CodecSettings settings, RowType rowType) {
        name = settings.codec;
        this.settings = settings.json.toString();
        tutor = settings.tutor;
        this.rowType = rowType;
    }

    /** Of the rows that are decoded or encoded. */
    public RowType rowType() {
        return rowType;
    }

    /** For C++'s CodecSpec::FromJson. Fails if this JVM has another library than the planner's. */
    public ObjectNode config() {
        NativeLibrary.require(buildId);
        ObjectNode config = JsonNodeFactory.instance.objectNode();
        Optional.ofNullable(tutor)
                .flatMap(Tutor::firstLesson)
                .ifPresent(lesson -> config.putArray("lessons").addRawValue(new RawValue(lesson)));
        return config.put("codec", name)
                .put("jvmVersion", Runtime.version().feature())
                .putRawValue("settings", new RawValue(settings))
                .set("type", TypeJson.of(rowType));
    }

    /** For one decoder or encoder. */
    public Lessons lessons() {
        try {
            return new Lessons(InstantiationUtil.clone(tutor));
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    /** What a codec should learn from the messages that Flink's own has handled. */
    public static final class Lessons {
        private final Tutor tutor;

        private Lessons(Tutor tutor) {
            this.tutor = tutor;
        }

        /** The arguments are those of {@link Tutor#lesson}, but the message may be null. */
        public Optional<byte[]> from(Object schema, byte[] message) throws Exception {
            return tutor == null || message == null
                    ? Optional.empty()
                    : tutor.lesson(schema, message).map(lesson -> lesson.getBytes(UTF_8));
        }
    }
}
