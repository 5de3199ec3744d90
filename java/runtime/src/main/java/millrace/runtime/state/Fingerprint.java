package millrace.runtime.state;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** The size and the CRC-32C of a file. */
final class Fingerprint implements Serializable {
    private static final long serialVersionUID = 1L;

    final long size;
    final int checksum;

    Fingerprint(long size, int checksum) {
        this.size = size;
        this.checksum = checksum;
    }

    static Fingerprint of(Path file) throws IOException {
        return of(Files.newInputStream(file));
    }

    /**
     * Closes the stream. A file's stream ignores the interrupt that cancels a task; this does not.
     */
    static Fingerprint of(InputStream in) throws IOException {
        CRC32C checksum = new CRC32C();
        byte[] buffer = new byte[64 << 10];
        long size = 0;
        try (in) {
            for (int count; (count = in.read(buffer)) >= 0; size += count) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException("The task or its checkpoint was cancelled.");
                }
                checksum.update(buffer, 0, count);
            }
        }
        return new Fingerprint(size, (int) checksum.getValue());
    }

    boolean matches(Fingerprint other) {
        return size == other.size && checksum == other.checksum;
    }
}
