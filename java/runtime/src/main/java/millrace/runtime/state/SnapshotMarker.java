package millrace.runtime.state;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;

/**
 * The first bytes of our snapshot files. They are laid out like the header of Flink's own, with a
 * message where a serializer's class name belongs. So stock Flink fails with that message, instead
 * of misreading the file. Stored files depend on every byte.
 */
final class SnapshotMarker {

    private static final String MESSAGE =
            "This state was written by Millrace, and this operator is stock Flink's: restore from a"
                    + " canonical savepoint, or make one with 'millrace export CHECKPOINT DIR'";
    private static final int BACKEND_HEADER_VERSION = 6;
    private static final int SERIALIZER_ENVELOPE_VERSION = 2;

    private SnapshotMarker() {}

    /** Whether Millrace wrote it. Throws if it is of neither engine. */
    static boolean marks(KeyedStateHandle handle) throws IOException {
        Optional<StreamStateHandle> file = firstFile(handle);
        if (file.isEmpty()) {
            return false;
        }
        try (InputStream in = file.get().openInputStream()) {
            return read(in);
        }
    }

    /** For messages. */
    static String nameOf(KeyedStateHandle handle) {
        return firstFile(handle).map(Object::toString).orElse(handle.toString());
    }

    private static Optional<StreamStateHandle> firstFile(KeyedStateHandle handle) {
        if (handle instanceof KeyGroupsStateHandle) {
            return Optional.of(((KeyGroupsStateHandle) handle).getDelegateStateHandle());
        }
        if (handle instanceof IncrementalKeyedStateHandle) {
            return Optional.of(((IncrementalKeyedStateHandle) handle).getMetaDataStateHandle());
        }
        return Optional.empty();
    }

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
