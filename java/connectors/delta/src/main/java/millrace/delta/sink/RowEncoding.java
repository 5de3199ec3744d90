package millrace.delta.sink;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import millrace.delta.table.Column;
import millrace.delta.table.DataFiles;
import millrace.delta.table.FileShape;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;

/**
 * Encodes with parquet-java. Each of its writers takes megabytes of heap, so only one file at a
 * time has one. The others keep their rows until they are finished.
 */
final class RowEncoding implements Encoding {
    /** A BinaryRowData with its segment and arrays. */
    static final int BYTES_AROUND_A_ROW = 160;

    private final DataFiles files;
    private final FileShape shape;
    private final long bufferBytes;
    private final RowDataSerializer binary;

    private boolean hasWriter;
    private long held;

    RowEncoding(DataFiles files, FileShape shape, long bufferBytes) {
        this.files = files;
        this.shape = shape;
        this.bufferBytes = bufferBytes;
        binary = new RowDataSerializer(Column.rowType(shape.columns));
    }

    @Override
    public Encoder open(OutputStream out) throws IOException {
        if (hasWriter) {
            return new Deferred(out);
        }
        hasWriter = true;
        DataFiles.RowWriter writer = files.writeRows(out, shape, bufferBytes);
        return new RowsOnly() {
            @Override
            public void write(RowData row) throws IOException {
                writer.write(row);
            }

            @Override
            public long size() {
                return writer.size();
            }

            @Override
            public String finish() throws IOException {
                hasWriter = false;
                return writer.finish();
            }
        };
    }

    @Override
    public boolean isFull() {
        return held > bufferBytes;
    }

    @Override
    public void close() {}

    private abstract static class RowsOnly implements Encoder {
        @Override
        public void write(BatchRef batch) {
            throw new IllegalStateException("A sink that writes by rows got a batch.");
        }

        @Override
        public long heldBytes() {
            return 0;
        }
    }

    private final class Deferred extends RowsOnly {
        private final OutputStream out;
        private final List<RowData> rows = new ArrayList<>();

        private long size;

        Deferred(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(RowData row) {
            BinaryRowData copy = binary.toBinaryRow(row).copy();
            rows.add(copy);
            size += copy.getSizeInBytes();
            held += copy.getSizeInBytes() + BYTES_AROUND_A_ROW;
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public long heldBytes() {
            return size + (long) rows.size() * BYTES_AROUND_A_ROW;
        }

        @Override
        public String finish() throws IOException {
            held -= heldBytes();
            DataFiles.RowWriter writer = files.writeRows(out, shape, bufferBytes);
            for (RowData row : rows) {
                writer.write(row);
            }
            return writer.finish();
        }
    }
}
