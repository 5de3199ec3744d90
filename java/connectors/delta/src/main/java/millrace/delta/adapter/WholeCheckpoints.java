package millrace.delta.adapter;

import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/**
 * Kernel finishes and publishes a log checkpoint even if reading the log for it fails midway, and
 * the table then lacks files. Closing the stream is what publishes, so this leaves it open unless
 * all rows were taken.
 */
final class WholeCheckpoints extends DefaultParquetHandler {
    private final Configuration hadoop;

    WholeCheckpoints(FileIO io, Configuration hadoop) {
        super(io);
        this.hadoop = hadoop;
    }

    @Override
    public void writeParquetFileAtomically(
            String path, CloseableIterator<FilteredColumnarBatch> batches) throws IOException {
        Watched rows = new Watched(batches);
        FileIO guarded =
                new LocalAwareFileIO(hadoop) {
                    @Override
                    public OutputFile newOutputFile(String path) {
                        return guard(super.newOutputFile(path), rows);
                    }
                };
        new DefaultParquetHandler(guarded).writeParquetFileAtomically(path, rows);
    }

    private static OutputFile guard(OutputFile file, Watched rows) {
        return new OutputFile() {
            @Override
            public String path() {
                return file.path();
            }

            @Override
            public PositionOutputStream create(boolean atomically) throws IOException {
                return new GuardedStream(file.create(atomically), rows);
            }

            @Override
            public void writeAtomically(CloseableIterator<String> lines, boolean overwrite)
                    throws IOException {
                file.writeAtomically(lines, overwrite);
            }
        };
    }

    private static final class Watched implements CloseableIterator<FilteredColumnarBatch> {
        private final CloseableIterator<FilteredColumnarBatch> batches;

        boolean ended;

        Watched(CloseableIterator<FilteredColumnarBatch> batches) {
            this.batches = batches;
        }

        @Override
        public boolean hasNext() {
            ended = !batches.hasNext();
            return !ended;
        }

        @Override
        public FilteredColumnarBatch next() {
            return batches.next();
        }

        @Override
        public void close() throws IOException {
            batches.close();
        }
    }

    private static final class GuardedStream extends PositionOutputStream {
        private final PositionOutputStream out;
        private final Watched rows;

        private int unfinishedWrites;
        private boolean closed;

        GuardedStream(PositionOutputStream out, Watched rows) {
            this.out = out;
            this.rows = rows;
        }

        @Override
        public long getPos() throws IOException {
            return out.getPos();
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int size) throws IOException {
            unfinishedWrites++;
            out.write(bytes, offset, size);
            unfinishedWrites--;
        }

        @Override
        public void close() throws IOException {
            if (!closed && rows.ended && unfinishedWrites == 0) {
                closed = true;
                out.close();
            }
        }
    }
}
