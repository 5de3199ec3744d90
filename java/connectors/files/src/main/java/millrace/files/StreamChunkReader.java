package millrace.files;

import java.io.IOException;
import java.util.Queue;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.impl.StreamFormatAdapter;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.apache.flink.core.fs.FSDataInputStream;

/**
 * Reads a whole file in chunks that end anywhere. Flink's own StreamFormatAdapter opens and
 * inflates it.
 */
final class StreamChunkReader implements ChunkReader {
    private final BulkFormat.Reader<Chunk> batches;

    private BulkFormat.RecordIterator<Chunk> batch;

    /** Another thread may put used buffers into {@code spareBuffers}. */
    StreamChunkReader(Configuration config, FileSourceSplit split, Queue<byte[]> spareBuffers)
            throws IOException {
        batches = new StreamFormatAdapter<>(new Chunks(spareBuffers)).createReader(config, split);
    }

    @Override
    public Chunk next() throws IOException {
        RecordAndPosition<Chunk> next = batch == null ? null : batch.next();
        if (next != null) {
            return next.getRecord();
        }
        batch = batches.readBatch();
        return batch == null ? null : batch.next().getRecord();
    }

    @Override
    public void close() throws IOException {
        batches.close();
    }

    private static final class Chunks extends SimpleStreamFormat<Chunk> {
        private static final long serialVersionUID = 1L;

        private final transient Queue<byte[]> spareBuffers;

        Chunks(Queue<byte[]> spareBuffers) {
            this.spareBuffers = spareBuffers;
        }

        @Override
        public Reader<Chunk> createReader(Configuration config, FSDataInputStream stream) {
            return new Reader<>() {
                private boolean ended;

                @Override
                public Chunk read() throws IOException {
                    if (ended) {
                        return null;
                    }
                    byte[] spare = spareBuffers.poll();
                    byte[] bytes = spare == null ? new byte[Chunk.USUAL_BYTES] : spare;
                    int size = ChunkReader.fill(stream, bytes, 0);
                    ended = size < bytes.length;
                    return new Chunk(bytes, 0, size, ended);
                }

                @Override
                public void close() throws IOException {
                    stream.close();
                }
            };
        }

        @Override
        public TypeInformation<Chunk> getProducedType() {
            return TypeInformation.of(Chunk.class);
        }
    }
}
