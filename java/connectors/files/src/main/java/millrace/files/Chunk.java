package millrace.files;

/** The bytes of a split from {@link #start} to {@link #end}. */
final class Chunk {
    /** The size of {@link #bytes}, unless a line needs more. */
    static final int USUAL_BYTES = 1 << 20;

    final byte[] bytes;
    final int start;
    final int end;
    final boolean last;

    Chunk(byte[] bytes, int start, int end, boolean last) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
        this.last = last;
    }
}
