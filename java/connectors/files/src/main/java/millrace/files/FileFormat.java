package millrace.files;

import java.io.IOException;
import java.io.Serializable;
import java.util.Queue;
import millrace.formats.Codec;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.table.data.RowData;

/**
 * One of the ways in which Flink reads a file's records, and the judge of those that C++ leaves.
 */
abstract class FileFormat implements Serializable {
    private static final long serialVersionUID = 1L;

    /** It gives the codec's rows. */
    final BulkFormat<RowData, FileSourceSplit> stock;

    final Codec codec;

    FileFormat(BulkFormat<RowData, FileSourceSplit> stock, Codec codec) {
        this.stock = stock;
        this.codec = codec;
    }

    /** On the fetcher's thread. The split has no position. */
    abstract ChunkReader open(Configuration config, FileSourceSplit split, Queue<byte[]> buffers)
            throws IOException;

    /**
     * Gives Flink the record at which the decoder stopped, on the task's thread. Returns false, and
     * no rows, if Flink's reader has to take over the split.
     */
    abstract boolean decode(FileDecoder decoder, Queue<RowData> rows) throws Exception;
}
