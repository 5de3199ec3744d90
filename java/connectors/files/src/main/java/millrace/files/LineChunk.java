package millrace.files;

import java.util.Arrays;

/** Whole lines of a file, from {@link #start} to {@link #end}. Each ends in a line feed. */
final class LineChunk {
    final byte[] bytes;
    final int start;
    final int end;

    LineChunk(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
    }

    /** The position behind the first line feed in the range, or 0 if it has none. */
    static int afterLineFeed(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            if (bytes[i] == '\n') {
                return i + 1;
            }
        }
        return 0;
    }

    /** The line between two starts of lines, without its LF or CRLF. */
    byte[] line(int from, int to) {
        boolean crlf = to - from > 1 && bytes[to - 2] == '\r';
        return Arrays.copyOfRange(bytes, from, to - (crlf ? 2 : 1));
    }
}
