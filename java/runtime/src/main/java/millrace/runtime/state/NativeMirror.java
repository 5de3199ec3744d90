package millrace.runtime.state;

import java.io.IOException;
import java.io.InputStream;

/** The calls of native/jni/mirror_jni.cc. The caller has loaded the library. */
final class NativeMirror {
    /** Called by native code. */
    interface Sink {
        void accept(byte[] bytes) throws IOException;
    }

    private final byte[] manifest;
    private final int maxParallelism;

    NativeMirror(byte[] manifest, int maxParallelism) {
        this.manifest = manifest;
        this.maxParallelism = maxParallelism;
    }

    /** The manifest of a store whose tables are declared. */
    static native byte[] describe(long store);

    /** Adds a key group to the store, from what {@link StockEntries} gives. */
    void importInto(long store, int keyGroup, InputStream entries) throws IOException {
        NativeSnapshots.Source source = new NativeSnapshots.Source(entries);
        long now = System.currentTimeMillis();
        importKeyGroup(store, manifest, keyGroup, maxParallelism, now, source, source.buffer);
    }

    /** Turns a section into that key group of a canonical file. */
    void export(int keyGroup, InputStream section, Sink out) throws IOException {
        NativeSnapshots.Source source = new NativeSnapshots.Source(section);
        exportKeyGroup(manifest, keyGroup, maxParallelism, source, source.buffer, out);
    }

    private static native void importKeyGroup(
            long store,
            byte[] manifest,
            int keyGroup,
            int maxParallelism,
            long now,
            NativeSnapshots.Source entries,
            byte[] buffer)
            throws IOException;

    private static native void exportKeyGroup(
            byte[] manifest,
            int keyGroup,
            int maxParallelism,
            NativeSnapshots.Source section,
            byte[] buffer,
            Sink out)
            throws IOException;
}
