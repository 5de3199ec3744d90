package millrace.columnar;

import java.io.IOException;

/** The entry points of jni/columnar/reading_jni.cc. A reader or a batch keeps its scan alive. */
final class NativeReading {
    /** C++ gives a file up. Only it throws this, so it is never taken for the input's failure. */
    public static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        public Refusal(String reason) {
            super(reason);
        }
    }

    private NativeReading() {}

    static native long createScan(byte[] config);

    static native void destroyScan(long scan);

    /** {@code constants} is 0 or the address of a batch, which is copied. */
    static native long createReader(long scan, byte[] request, long[] ranges, long constants);

    /** Fills the batch and returns the progress, or else -1 at the end. */
    static native long read(long reader, InputCallbacks input, long batch)
            throws IOException, Refusal;

    static native void destroyReader(long reader);

    static native long createBatch();

    static native long rows(long batch);

    static native void clearBatch(long batch);

    static native void destroyBatch(long batch);
}
