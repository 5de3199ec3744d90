package millrace.columnar;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * A Parquet file that is created only when a row group arrives. So the files of many partitions
 * hold no descriptors, uploads or upload buffers while their first row groups fill.
 */
public final class DeferredOutput extends OutputStream {
    /** Creates the file. */
    public interface Opener {
        OutputStream open() throws IOException;
    }

    /** Parquet's magic number. */
    private static final int HELD_BYTES = 4;

    private final Opener opener;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream(HELD_BYTES);

    private OutputStream out;
    private long size;

    public DeferredOutput(Opener opener) {
        this.opener = opener;
    }

    public boolean exists() {
        return out != null;
    }

    public long size() {
        return size;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        size += length;
        if (out == null && size > HELD_BYTES) {
            out = opener.open();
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
