package millrace.delta.sink;

import java.io.IOException;
import java.util.List;
import millrace.delta.table.DataFile;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.table.data.RowData;

/** Takes a writer's rows, and makes files of them. It keeps no row or batch that it is given. */
interface Destination extends AutoCloseable {
    void write(RowData row) throws IOException;

    /** Requires: it has a row. */
    void write(BatchRef batch) throws IOException;

    /** Ends all files, and gives up those that were made since the last call. */
    List<DataFile> finish() throws IOException;

    /** Deletes the files that it has not given up. */
    @Override
    void close() throws IOException;
}
