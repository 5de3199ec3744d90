package millrace.delta.table;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import millrace.columnar.RandomInput;
import millrace.columnar.WrittenFile;
import org.apache.flink.table.data.RowData;

/** A table's data files, and Parquet by rows. Paths are as the log has them: URIs. */
public interface DataFiles {
    /** Reads a file for one thread. */
    interface RowReader extends Closeable {
        /** The next row, which may be kept, or null at the end. */
        RowData read() throws IOException;
    }

    /** Writes a file for one thread. */
    interface RowWriter {
        /** Keeps nothing of the row. */
        void write(RowData row) throws IOException;

        /** The bytes that are written, and an estimate of those that are held. */
        long size();

        /** Ends the file, and returns its statistics in the log's JSON. */
        String finish() throws IOException;
    }

    RandomInput open(DataFile file) throws IOException;

    /** Makes its folders too. */
    OutputStream create(String path) throws IOException;

    /** Waits until these new files would survive a crash of the machine. */
    void sync(List<DataFile> files) throws IOException;

    boolean exists(String path) throws IOException;

    void delete(String path) throws IOException;

    /** The positions that its deletion vector holds, ascending. */
    long[] deletedRows(DataFile file);

    /**
     * The rows that are not deleted, of the row groups whose middle is in these bytes.
     *
     * @param columns of that layout; they are the fields of the rows
     */
    RowReader readRows(
            DataFile file, long start, long length, TableLayout layout, List<Column> columns)
            throws IOException;

    /** The stream stays the caller's to close. */
    RowWriter writeRows(OutputStream out, FileShape shape, long rowGroupBytes) throws IOException;

    /** The MessageType of such files. */
    Object parquetSchema(FileShape shape);

    /** In the log's JSON. */
    String statistics(WrittenFile file, FileShape shape) throws IOException;
}
