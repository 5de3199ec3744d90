package millrace.files;

import java.io.IOException;
import millrace.columnar.ParquetWriter;
import millrace.columnar.ParquetWriters;
import millrace.columnar.WriteSpec;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import millrace.runtime.edge.BatchSlicer;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * Writes files of Parquet. Flink counterpart: ParquetBulkWriter. Flink drops a file that it gives
 * up without a word to its writer, so such a file's memory lasts until {@link #close}.
 */
final class ParquetEncoder implements FileEncoder {
    private static final RowData NO_FIELDS = new GenericRowData(0);

    private final ParquetWriters writers;
    private final long rowGroupBytes;
    private final BatchSlicer slicer;
    private final Run run = new Run();

    ParquetEncoder(WriteSpec spec) throws IOException {
        writers = new ParquetWriters(spec);
        rowGroupBytes = spec.rowGroupBytes;
        slicer = new BatchSlicer();
    }

    /** Its writers also take the records of a {@link SplitFormat}, which the compactor copies. */
    @Override
    public BulkWriter.Factory<Object> fileWriter() {
        return OpenFile::new;
    }

    @Override
    public void pointTo(BatchRef batch) {
        run.batch = batch;
    }

    @Override
    public void write(
            BatchRows rows, int first, int end, ThrowingConsumer<RowData, Exception> buckets)
            throws Exception {
        run.replace(rows.view(first), NO_FIELDS);
        run.first = first;
        run.end = end;
        while (run.first < end) {
            buckets.accept(run);
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(writers, slicer);
    }

    /** The rows of one partition that are still to be written. */
    private static final class Run extends JoinedRowData {
        BatchRef batch;
        int first;
        int end;
    }

    private final class OpenFile implements BulkWriter<Object> {
        private final FSDataOutputStream out;
        private final ParquetWriter writer;

        /** The bytes in the stream when that last grew, and the rows of the runs since. */
        private long flushed;

        private long heldRows;

        OpenFile(FSDataOutputStream out) throws IOException {
            this.out = out;
            writer = writers.open(out);
        }

        @Override
        public void addElement(Object record) throws IOException {
            if (record == run) {
                int count = (int) Math.min(run.end - run.first, rowsWithinGroup());
                writer.write(slicer.slice(run.batch, run.first, count));
                run.first += count;
                heldRows += count;
            } else if (record instanceof BatchRef) {
                writer.write((BatchRef) record);
            } else if (record instanceof RowData) {
                writer.write((RowData) record);
            }
        }

        /**
         * A file grows when a row group ends, and Flink must get to roll it before the next row. So
         * each step goes half of the estimated way there.
         */
        private long rowsWithinGroup() throws IOException {
            long size = writer.size();
            long position = out.getPos();
            if (position != flushed) {
                flushed = position;
                heldRows = 0;
            }
            long held = size - flushed;
            return Math.max(1, (rowGroupBytes - held) * heldRows / (2 * held + 1));
        }

        @Override
        public void flush() {}

        @Override
        public void finish() throws IOException {
            writer.finish();
        }
    }
}
