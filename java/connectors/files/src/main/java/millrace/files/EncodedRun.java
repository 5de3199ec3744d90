package millrace.files;

import java.io.IOException;
import java.util.Arrays;
import millrace.formats.MessageEncoder;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.JoinedRowData;

/**
 * The encoded lines of some rows of one partition. It reads as one of those rows, so Flink's bucket
 * assigner and rolling policy take it as they are.
 */
final class EncodedRun extends JoinedRowData {
    private static final RowData NO_FIELDS = new GenericRowData(0);
    private static final int USUAL_BYTES = 256 << 10;

    private final byte[] usualText = new byte[USUAL_BYTES];
    private final int[] lineEnds = new int[BatchRef.MAX_ROWS];

    private byte[] text;
    private int line;
    private int endLine;

    void setRow(RowData row) {
        replace(row, NO_FIELDS);
    }

    /**
     * Takes the messages from row {@code first} on, up to {@code end}, a full buffer, or a row
     * without one. Returns how many it took.
     */
    int fill(MessageEncoder messages, int first, int end) {
        text = usualText;
        line = 0;
        endLine = 0;
        for (int row = first, used = 0; row < end; row++) {
            int size = messages.size(row);
            if (size < 0 || (size >= text.length - used && used > 0)) {
                break;
            }
            if (size >= text.length) {
                text = new byte[size + 1];
            }
            messages.copy(row, text, used);
            used += size;
            text[used++] = '\n';
            lineEnds[endLine++] = used;
        }
        return endLine;
    }

    boolean hasLines() {
        return line < endLine;
    }

    /** Writes and removes lines, up to and including the first that makes the file too large. */
    void writeLines(FSDataOutputStream out, long fileSize) throws IOException {
        int start = line == 0 ? 0 : lineEnds[line - 1];
        int limit = start + (int) Math.min(fileSize - out.getPos(), text.length - start);
        int found = Arrays.binarySearch(lineEnds, line, endLine, limit);
        line = Math.min(endLine, (found < 0 ? ~found : found + 1) + 1);
        out.write(text, start, lineEnds[line - 1] - start);
    }
}
