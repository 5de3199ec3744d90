package millrace.columnar;

import java.io.Closeable;
import java.io.IOException;

/** An open file, read through a connector's own stream. One thread at a time calls it. */
public interface RandomInput extends Closeable {
    /** For messages. */
    String path();

    long length() throws IOException;

    /** Fills the start of {@code to} with exactly {@code size} bytes from {@code position} on. */
    void read(long position, byte[] to, int size) throws IOException;
}
