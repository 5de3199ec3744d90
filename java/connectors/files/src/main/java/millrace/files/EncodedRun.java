package millrace.files;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.JoinedRowData;

/**
 * The encoded lines of some rows of one partition. It reads as one of those rows, so Flink's bucket
 * assigner and rolling policy take it as they are.
 */
final class EncodedRun extends JoinedRowData {
    private static final RowData NO_FIELDS = new GenericRowData(0);

    private byte[] text;
    private int[] lineEnds;
    private int line;
    private int endLine;

    void setRow(RowData row) {
        replace(row, NO_FIELDS);
    }

    void setLines(byte[] text, int[] lineEnds, int firstLine, int endLine) {
        this.text = text;
        this.lineEnds = lineEnds;
        this.line = firstLine;
        this.endLine = endLine;
    }

    boolean hasLines() {
        return line < endLine;
    }

    /** Writes and removes lines, up to and including the first that exceeds {@code room} bytes. */
    void writeLines(OutputStream out, long room) throws IOException {
        int start = line == 0 ? 0 : lineEnds[line - 1];
        int limit = start + (int) Math.min(room, text.length - start);
        int found = Arrays.binarySearch(lineEnds, line, endLine, limit);
        line = Math.min(endLine, (found < 0 ? ~found : found + 1) + 1);
        out.write(text, start, lineEnds[line - 1] - start);
    }
}
