package millrace.delta.sink;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import millrace.delta.table.DataFiles;
import org.apache.flink.util.IOUtils;

/**
 * A new file that is created only once more than Parquet's first bytes arrive. So the files of many
 * partitions hold no descriptors or upload buffers while their first row groups fill.
 */
final class LateStream extends OutputStream {
    private static final int HEAD_BYTES = 4;

    private final DataFiles files;
    private final String path;
    private final ByteArrayOutputStream head = new ByteArrayOutputStream(HEAD_BYTES);

    private OutputStream out;
    private long size;

    LateStream(DataFiles files, String path) {
        this.files = files;
        this.path = path;
    }

    long size() {
        return size;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
        size += count;
        if (out == null && size > HEAD_BYTES) {
            out = files.create(path);
            head.writeTo(out);
        }
        (out == null ? head : out).write(bytes, offset, count);
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            out.close();
        }
    }

    /** Leaves no file. */
    void discard() throws IOException {
        if (out != null) {
            IOUtils.closeQuietly(out);
            files.delete(path);
        }
    }
}
