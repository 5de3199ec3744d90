package millrace.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import millrace.runtime.TypeJson;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.util.RawValue;
import org.apache.flink.table.types.logical.RowType;

/** C++'s decoder of JSON lines, which works through one chunk at a time. For one thread. */
final class JsonLinesDecoder implements AutoCloseable {
    private long handle;
    private final long batch;

    private int offset;
    private boolean unsure;

    JsonLinesDecoder(String config) {
        handle = create(config.getBytes(UTF_8));
        batch = batch(handle);
    }

    /** Why rows of this type cannot be decoded, if that is so. */
    static Optional<String> refusal(RowType type) {
        return Optional.ofNullable(refusal(TypeJson.of(type).toString().getBytes(UTF_8)))
                .map(reason -> new String(reason, UTF_8));
    }

    static String config(JsonFormat format, String demand, int batchSize) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("batchSize", batchSize)
                .put("isoTimestamps", format.hasIsoTimestamps())
                .put("failOnMissingField", format.failsOnMissingField())
                .putRawValue("demand", new RawValue(demand))
                .set("type", TypeJson.of(format.rowType()))
                .toString();
    }

    /** Copies the chunk, and moves to its first line. */
    void load(LineChunk chunk) {
        load(handle, chunk.bytes, chunk.end);
        moveTo(chunk.start);
    }

    /** The rows up to the next line for Flink. They may be none, and last until the next call. */
    BatchRef decode(int maxRows) {
        int end = decode(handle, offset, maxRows);
        unsure = end < 0;
        offset = unsure ? ~end : end;
        return new BatchRef(batch);
    }

    /** Where the next line starts in the chunk. */
    int offset() {
        return offset;
    }

    /** Whether the next line is known to be one for Flink. */
    boolean isUnsure() {
        return unsure;
    }

    void moveTo(int line) {
        offset = line;
        unsure = false;
    }

    @Override
    public void close() {
        if (handle != 0) {
            destroy(handle);
            handle = 0;
        }
    }

    private static native byte[] refusal(byte[] type);

    private static native long create(byte[] config);

    private static native long batch(long handle);

    private static native void load(long handle, byte[] bytes, int size);

    private static native int decode(long handle, int offset, int maxRows);

    private static native void destroy(long handle);
}
