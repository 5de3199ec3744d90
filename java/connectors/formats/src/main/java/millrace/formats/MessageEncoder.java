package millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.core.memory.MemoryUtils.UNSAFE;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.NativeMemory;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.util.Preconditions;

/** C++'s MessageEncoder, which encodes ahead of the row that is asked for. For one thread. */
public final class MessageEncoder implements AutoCloseable {
    // Of C++'s MessageEncoder::Message.
    private static final int MESSAGE_BYTES = 8;
    private static final int SIZE = 4;
    private static final int NULL = -1;
    private static final int UNSURE = -2;

    private final Codec.Lessons lessons;

    /** Of the messages, and of their bytes. */
    private final long[] addresses = new long[2];

    private long handle;
    private BatchRef batch;

    // The rows that are encoded.
    private int first;
    private int end;

    /**
     * @param fields where each field of the codec's rows is in the batches
     */
    public MessageEncoder(Codec codec, int[] fields) {
        lessons = codec.lessons();
        handle = create(config(codec, fields));
    }

    static Optional<String> refusal(Codec codec) {
        int[] fields = IntStream.range(0, codec.rowType().getFieldCount()).toArray();
        return Optional.ofNullable(refusal(config(codec, fields)))
                .map(reason -> new String(reason, UTF_8));
    }

    private static byte[] config(Codec codec, int[] fields) {
        ObjectNode config = codec.config();
        Arrays.stream(fields).forEach(config.putArray("fields")::add);
        return config.toString().getBytes(UTF_8);
    }

    /** The other methods may then be called while the batch is valid, best in the rows' order. */
    public void pointTo(BatchRef rows) {
        batch = rows;
        end = 0;
    }

    /** Whether the row has to go to Flink's encoder. */
    public boolean isUnsure(int row) {
        return UNSAFE.getInt(find(row) + SIZE) == UNSURE;
    }

    /** What Flink's encoder would return, which may be null. Requires: the row is not unsure. */
    public byte[] message(int row) {
        long message = find(row);
        int size = UNSAFE.getInt(message + SIZE);
        return size == NULL ? null : NativeMemory.read(addresses[1] + UNSAFE.getInt(message), size);
    }

    /** The size of the row's message. Negative if that is null or the row is unsure. */
    public int size(int row) {
        return UNSAFE.getInt(find(row) + SIZE);
    }

    /** Requires: the row's message has a size. */
    public void copy(int row, byte[] to, int offset) {
        long message = find(row);
        long address = addresses[1] + UNSAFE.getInt(message);
        NativeMemory.read(address, UNSAFE.getInt(message + SIZE), to, offset);
    }

    /** To be called when Flink's encoder has written a message. */
    public void learn(SerializationSchema<?> schema, byte[] message) throws Exception {
        Optional<byte[]> lesson = lessons.from(schema, message);
        if (lesson.isPresent()) {
            learn(handle(), lesson.get());
            end = 0;
        }
    }

    private long find(int row) {
        if (row < first || row >= end) {
            end = 0;
            int count = encode(handle(), batch.address(), row, addresses);
            first = row;
            end = row + count;
        }
        return addresses[0] + (long) (row - first) * MESSAGE_BYTES;
    }

    private long handle() {
        Preconditions.checkState(handle != 0, "The encoder is closed.");
        return handle;
    }

    @Override
    public void close() {
        destroy(handle);
        handle = 0;
        end = 0;
    }

    private static native byte[] refusal(byte[] config);

    private static native long create(byte[] config);

    private static native int encode(long handle, long batch, int first, long[] addresses);

    private static native void learn(long handle, byte[] lesson);

    private static native void destroy(long handle);
}
