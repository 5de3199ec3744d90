package millrace.runtime.state;

import java.io.IOException;
import java.io.InputStream;

/** The calls of native/jni/state_jni.cc. The caller has loaded the library. */
final class NativeSnapshots {

    private NativeSnapshots() {}

    /** Returns a snapshot of the store's tables to {@link #free}, or 0 if they are empty. */
    static native long take(long store);

    /**
     * Fills the buffer with the next bytes of a key group's section, and returns how many: fewer
     * than fit only at the section's end.
     */
    static native int read(long snapshot, int keyGroup, byte[] buffer);

    static native void free(long snapshot);

    private static native void restore(long store, int keyGroup, Source source, byte[] buffer)
            throws IOException;

    /** A stream of sections. */
    static final class Source {
        private final InputStream in;
        final byte[] buffer = new byte[64 << 10];

        Source(InputStream in) {
            this.in = in;
        }

        /** Adds the section at the stream's position to the store. */
        void restoreInto(long store, int keyGroup) throws IOException {
            restore(store, keyGroup, this, buffer);
        }

        /** Called by native code. False if the stream ends first. */
        boolean fill(int size) throws IOException {
            return in.readNBytes(buffer, 0, size) == size;
        }
    }
}
