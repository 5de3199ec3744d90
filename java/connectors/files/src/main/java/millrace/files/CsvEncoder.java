package millrace.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import millrace.runtime.TypeJson;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.table.types.logical.LogicalType;

/** C++'s CSV encoder, and the lines of its last batch, grouped by partition. For one thread. */
final class CsvEncoder implements AutoCloseable {
    private static final int LARGEST_KEPT_TEXT = 16 << 20;

    private long handle;

    private byte[] text = new byte[0];
    private int[] rows = new int[0];
    private int[] lineEnds = new int[0];
    private int[] groupEnds = new int[0];
    private int groups;

    CsvEncoder(String config) {
        handle = create(config.getBytes(UTF_8));
    }

    /** Why rows of this type cannot be encoded, if that is so. */
    static Optional<String> refusal(LogicalType rowType) {
        return Optional.ofNullable(refusal(TypeJson.of(rowType).toString().getBytes(UTF_8)))
                .map(reason -> new String(reason, UTF_8));
    }

    /** Returns false if the batch has a value that only Flink may write. Requires: it has rows. */
    boolean encode(BatchRef batch) {
        if (rows.length < batch.size()) {
            rows = new int[batch.size()];
            lineEnds = new int[batch.size()];
            groupEnds = new int[batch.size()];
        }
        groups = encode(handle, batch.address(), rows, lineEnds, groupEnds);
        if (groups < 0) {
            return false;
        }
        int size = lineEnds[batch.size() - 1];
        if (text.length < size || text.length > LARGEST_KEPT_TEXT) {
            text = new byte[size + size / 4];
        }
        copyText(handle, text);
        return true;
    }

    int groups() {
        return groups;
    }

    /** The position in the batch of the group's first row. */
    int firstRow(int group) {
        return rows[firstLine(group)];
    }

    void pointAtLines(int group, EncodedRun run) {
        run.setLines(text, lineEnds, firstLine(group), groupEnds[group]);
    }

    private int firstLine(int group) {
        return group == 0 ? 0 : groupEnds[group - 1];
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

    private static native int encode(
            long handle, long batch, int[] rows, int[] lineEnds, int[] groupEnds);

    private static native void copyText(long handle, byte[] to);

    private static native void destroy(long handle);
}
