package millrace.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import millrace.runtime.edge.BatchRef;

/** C++'s RecordAssembler (formats/records), over the last results of two decoders. */
final class RecordAssembler implements AutoCloseable {
    // The offsets in the result, which jni/records_jni.cc asserts.
    private static final int ROW_ENDS = 32;
    private static final int END = 40;

    private final MessageWindow keys;
    private final MessageWindow values;

    private long handle;
    private long result;

    /**
     * @param keys null without a key format
     */
    RecordAssembler(SourceLayout layout, int batchSize, MessageWindow keys, MessageWindow values) {
        this.keys = keys;
        this.values = values;
        handle = create(layout.toJson().put("batchSize", batchSize).toString().getBytes(UTF_8));
    }

    /**
     * Begins with other records.
     *
     * @param metadata null if the query reads none
     */
    void load(int count, long[] timestamps, int[] valuePositions, RecordMetadata metadata) {
        long batch = metadata == null ? 0 : metadata.build().address();
        load(handle, count, timestamps, valuePositions, batch);
    }

    /** The rows of the decoded records from this one on. They last until the next call. */
    BatchRef assemble(int first) {
        result =
                assemble(
                        handle,
                        first,
                        keys == null ? 0 : keys.decoder.handle(),
                        keys == null ? 0 : keys.first(),
                        values.decoder.handle(),
                        values.first());
        return new BatchRef(result);
    }

    /** The record at which the last call stopped. If it began there, that one is for Flink. */
    int end() {
        return UNSAFE.getInt(result + END);
    }

    /** How many rows of the last batch are from this record and those before it. */
    int rowsThrough(int record) {
        return UNSAFE.getInt(UNSAFE.getLong(result + ROW_ENDS) + 4L * record);
    }

    @Override
    public void close() {
        destroy(handle);
        handle = 0;
    }

    private static native long create(byte[] config);

    private static native void load(
            long handle, int count, long[] timestamps, int[] valuePositions, long metadata);

    private static native long assemble(
            long handle, int first, long keys, int firstKey, long values, int firstValue);

    private static native void destroy(long handle);
}
