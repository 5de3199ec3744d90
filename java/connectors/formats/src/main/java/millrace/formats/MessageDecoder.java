package millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import java.util.Objects;
import java.util.Optional;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.util.RawValue;
import org.apache.flink.util.Preconditions;

/** C++'s MessageDecoder, and its last result. For one thread. */
public final class MessageDecoder implements AutoCloseable {
    // The offsets in the result, which jni/codec_jni.cc asserts.
    private static final int ORIGINS = 32;
    private static final int CONSUMED = 40;
    private static final int UNSURE = 44;

    private final Codec.Lessons lessons;

    private long handle;
    private long result;

    /**
     * @param demand the fields to keep, as C++'s Demand::FromJson reads it
     */
    public MessageDecoder(Codec codec, String demand, int batchSize) {
        lessons = codec.lessons();
        handle = create(config(codec, demand, batchSize));
    }

    static Optional<String> refusal(Codec codec) {
        return Optional.ofNullable(refusal(config(codec, BatchBuilder.NOTHING, 1)))
                .map(reason -> new String(reason, UTF_8));
    }

    private static byte[] config(Codec codec, String demand, int batchSize) {
        return codec.config()
                .put("batchSize", batchSize)
                .putRawValue("demand", new RawValue(demand))
                .toString()
                .getBytes(UTF_8);
    }

    /**
     * Decodes messages from {@code first} on, until {@code end}, a full batch, or one that is for
     * Flink. The rows may be none, and last until the next call or until the buffer is cleared.
     */
    public BatchRef decode(MessageBuffer messages, int first, int end) {
        Objects.checkFromToIndex(first, end, messages.size());
        result = decode(handle(), messages.viewAt(first), end - first);
        return new BatchRef(result);
    }

    /** How many messages gave the last batch. */
    public int consumed() {
        return UNSAFE.getInt(result + CONSUMED);
    }

    /** Whether the message behind those is one for Flink. */
    public boolean isUnsure() {
        return UNSAFE.getByte(result + UNSURE) != 0;
    }

    /** Which of those gave this row of the last batch, counted from 0. */
    public int origin(int row) {
        return UNSAFE.getInt(UNSAFE.getLong(result + ORIGINS) + 4L * row);
    }

    /** To be called when Flink's decoder has read a message without failing. */
    public void learn(DeserializationSchema<?> schema, byte[] message) throws Exception {
        lessons.from(schema, message).ifPresent(lesson -> learn(handle(), lesson));
    }

    /** The address of C++'s object. */
    public long handle() {
        Preconditions.checkState(handle != 0, "The decoder is closed.");
        return handle;
    }

    @Override
    public void close() {
        destroy(handle);
        handle = 0;
    }

    private static native byte[] refusal(byte[] config);

    private static native long create(byte[] config);

    private static native long decode(long handle, long views, int count);

    private static native void learn(long handle, byte[] lesson);

    private static native void destroy(long handle);
}
