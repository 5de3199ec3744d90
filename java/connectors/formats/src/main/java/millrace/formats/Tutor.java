package millrace.formats;

import java.io.Serializable;
import java.util.Optional;

/**
 * Passes on to a codec what Flink's own has found out, such as a schema from a registry. Each
 * decoder or encoder has a copy of its own.
 */
interface Tutor extends Serializable {
    /** What the codec learns as it is made, from the JVM in which it is to run. */
    default Optional<String> firstLesson() {
        return Optional.empty();
    }

    /**
     * @param schema Flink's DeserializationSchema or SerializationSchema, which has just read or
     *     written the message without failing
     * @param message not null
     * @return JSON for the codec's Learn, if there is anything new
     */
    Optional<String> lesson(Object schema, byte[] message) throws Exception;
}
