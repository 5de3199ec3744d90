package millrace.iceberg.adapter;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.iceberg.io.OutputFile;

/**
 * Creates its file only when a row group arrives, as Iceberg's writer does. So an open partition
 * costs no descriptor, no upload and none of their buffers.
 */
final class DeferredOutput extends OutputStream {
    /** Parquet's magic number. */
    private static final int HELD_BYTES = 4;

    private final OutputFile file;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream(HELD_BYTES);

    private OutputStream out;

    DeferredOutput(OutputFile file) {
        this.file = file;
    }

    boolean exists() {
        return out != null;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (out == null && held.size() + length > HELD_BYTES) {
            out = file.createOrOverwrite();
            held.writeTo(out);
        }
        (out == null ? held : out).write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            out.close();
        }
    }
}
