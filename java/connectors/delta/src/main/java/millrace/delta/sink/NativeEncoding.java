package millrace.delta.sink;

import java.io.IOException;
import java.io.OutputStream;
import millrace.columnar.Conventions;
import millrace.columnar.ParquetWriter;
import millrace.columnar.ParquetWriters;
import millrace.columnar.WriteSpec;
import millrace.delta.table.Column;
import millrace.delta.table.DataFiles;
import millrace.delta.table.FileShape;
import millrace.runtime.NativeLibrary;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.state.TaskMemory;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.IOUtils;

/** Encodes in C++, which keeps to the slot's memory budget by ending row groups early. */
final class NativeEncoding implements Encoding {
    private final DataFiles files;
    private final FileShape shape;
    private final TaskMemory memory;
    private final ParquetWriters writers;

    NativeEncoding(DataFiles files, FileShape shape, String buildId, WriterInitContext context)
            throws Exception {
        this.files = files;
        this.shape = shape;
        NativeLibrary.require(buildId);
        memory = TaskMemory.of(context);
        try {
            writers = new ParquetWriters(spec(files, shape));
        } catch (IOException | RuntimeException e) {
            memory.close();
            throw e;
        }
    }

    static WriteSpec spec(DataFiles files, FileShape shape) {
        WriteSpec spec =
                new WriteSpec(
                        Column.rowType(shape.columns),
                        shape.stored,
                        files.parquetSchema(shape),
                        Conventions.DELTA);
        spec.codec = shape.codec;
        return spec;
    }

    @Override
    public Encoder open(OutputStream out) throws IOException {
        ParquetWriter writer = writers.open(out);
        return new Encoder() {
            @Override
            public void write(RowData row) throws IOException {
                writer.write(row);
            }

            @Override
            public void write(BatchRef batch) throws IOException {
                writer.write(batch);
            }

            @Override
            public long size() {
                return writer.size();
            }

            @Override
            public long heldBytes() {
                return 0;
            }

            @Override
            public String finish() throws IOException {
                return files.statistics(writer.finish(), shape);
            }
        };
    }

    @Override
    public boolean isFull() {
        return false;
    }

    @Override
    public void close() {
        writers.close();
        IOUtils.closeQuietly(memory);
    }
}
