package millrace.runtime.state;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The first bytes of our snapshot files. They are laid out like the header of Flink's own, with a
 * message where a serializer's class name belongs. So stock Flink fails with that message, instead
 * of misreading the file. Stored files depend on every byte.
 */
final class SnapshotMarker {

    private static final String MESSAGE =
            "This_state_was_written_by_Millrace__Restore_it_with_the_Millrace_jar_and_a_native_query";
    private static final int BACKEND_HEADER_VERSION = 6;
    private static final int SERIALIZER_ENVELOPE_VERSION = 2;

    private SnapshotMarker() {}

    static void write(OutputStream stream) throws IOException {
        DataOutputStream out = new DataOutputStream(stream);
        out.writeInt(BACKEND_HEADER_VERSION);
        out.writeBoolean(false); // No compression.
        out.writeInt(SERIALIZER_ENVELOPE_VERSION);
        out.writeUTF(MESSAGE);
    }

    /** Returns false for a file that stock Flink wrote, and throws for one that nobody did. */
    static boolean read(InputStream in) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        write(bytes);
        byte[] expected = bytes.toByteArray();
        byte[] actual = in.readNBytes(expected.length);
        int mismatch = Arrays.mismatch(expected, actual);
        if (mismatch < 0) {
            return true;
        }
        if (mismatch == actual.length) {
            throw new IOException("The snapshot is truncated within its header.");
        }
        // Flink's key serializers are its own classes.
        if (new String(actual, StandardCharsets.ISO_8859_1).contains("org.apache.flink.")) {
            return false;
        }
        throw new IOException("The snapshot is corrupt: its header is not Millrace's or Flink's.");
    }
}
