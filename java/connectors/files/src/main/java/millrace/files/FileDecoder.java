package millrace.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.util.RawValue;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** C++'s FileDecoder, which works through one chunk at a time. For one thread. */
final class FileDecoder implements AutoCloseable {
    /** What follows the last batch. C++'s RecordCursor::Stop. */
    enum Stop {
        FULL_BATCH,
        END_OF_CHUNK,
        RECORD_FOR_FLINK,
        FILE_FOR_FLINK
    }

    private static final Stop[] STOPS = Stop.values();

    private final RowType type;
    private final String demand;
    private final long batch;

    private long handle;
    private BatchBuilder constants;
    private int result;

    FileDecoder(FileFormat format, SourceColumns columns, String demand, int batchSize) {
        type = columns.type;
        this.demand = demand;
        ObjectNode config =
                format.codec
                        .config()
                        .put("lines", format instanceof LineFormat)
                        .put("batchSize", batchSize)
                        .putRawValue("demand", new RawValue(demand));
        Arrays.stream(columns.origins).forEach(config.putArray("origins")::add);
        handle = create(config.toString().getBytes(UTF_8));
        batch = batch(handle);
    }

    /** The row is what {@link SourceColumns#constants} gave. */
    void beginSplit(RowData row) {
        if (row == null) {
            beginSplit(handle, 0);
            return;
        }
        if (constants == null) {
            constants = new BatchBuilder(type, demand, 1);
        }
        constants.clear();
        constants.add(row);
        beginSplit(handle, constants.build().address());
    }

    /** Copies the chunk. */
    void load(Chunk chunk) {
        load(handle, chunk.bytes, chunk.start, chunk.end - chunk.start, chunk.last);
    }

    /** The next rows but the first {@code drop}. They may be none, and last until the next call. */
    BatchRef decode(long drop) {
        result = decode(handle, drop);
        return new BatchRef(batch);
    }

    /** How many rows were dropped before the last batch. */
    int dropped() {
        return result >> Byte.SIZE;
    }

    Stop stop() {
        return STOPS[(byte) result];
    }

    /** After {@link Stop#RECORD_FOR_FLINK}. */
    byte[] record() {
        return record(handle);
    }

    void learn(byte[] lesson) {
        learn(handle, lesson);
    }

    @Override
    public void close() {
        destroy(handle);
        handle = 0;
        if (constants != null) {
            constants.close();
        }
    }

    private static native long create(byte[] config);

    private static native long batch(long handle);

    private static native void beginSplit(long handle, long constants);

    private static native void load(long handle, byte[] bytes, int start, int size, boolean last);

    private static native int decode(long handle, long drop);

    private static native byte[] record(long handle);

    private static native void learn(long handle, byte[] lesson);

    private static native void destroy(long handle);
}
