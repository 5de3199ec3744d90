package millrace.files;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import millrace.files.FileDecoder.Stop;
import millrace.runtime.connector.BatchSourceReader;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.MutableRecordAndPosition;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.apache.flink.table.data.RowData;

/**
 * Reads splits of text. Flink counterparts: DeserializationSchemaAdapter and StreamFormatAdapter.
 * As there, restoring decodes and drops the rows before the position. Flink's reader takes over a
 * split in the same way.
 *
 * <p>Threading: Flink's fetcher thread only reads bytes. The iterators decode them, on the task's
 * thread, so no other thread ever sees native memory and a batch is used while it is in the cache.
 */
final class ChunkBulkFormat extends SplitFormat {
    private static final long serialVersionUID = 1L;

    private final FileFormat format;
    private final SourceColumns columns;
    private final String demand;
    private final int batchSize;

    private final transient Queue<byte[]> spareBuffers = new ConcurrentLinkedQueue<>();

    private transient FileDecoder decoder;

    /** Flink's reader, while it has taken over. The fetcher may have left that split by then. */
    private transient Reader<RowData> successor;

    ChunkBulkFormat(FileFormat format, SourceColumns columns, String demand, int batchSize) {
        this.format = format;
        this.columns = columns;
        this.demand = demand;
        this.batchSize = batchSize;
    }

    @Override
    public void open() {
        decoder = new FileDecoder(format, columns, demand, batchSize);
    }

    @Override
    Reader<Object> read(Configuration config, FileSourceSplit split, long position)
            throws IOException {
        return new SplitReader(config, split, position);
    }

    @Override
    public void close() throws IOException {
        try (FileDecoder open = decoder) {
            closeSuccessor();
        }
    }

    private void closeSuccessor() throws IOException {
        try (Reader<RowData> open = successor) {
            successor = null;
        }
    }

    private final class SplitReader implements Reader<Object> {
        private final Configuration config;
        private final FileSourceSplit split;
        private final RowData constants;
        private final ChunkReader chunks;

        private volatile boolean takenOver;

        // The task's thread only.
        private boolean begun;

        /** The rows that were emitted, also before a restore. */
        private long position;

        /** How many of those are still to be decoded again. */
        private long toDrop;

        SplitReader(Configuration config, FileSourceSplit split, long position) throws IOException {
            this.config = config;
            this.split = split;
            this.position = position;
            toDrop = position;
            constants = columns.constants(split);
            chunks = format.open(config, split, spareBuffers);
        }

        @Override
        public RecordIterator<Object> readBatch() throws IOException {
            Chunk chunk = takenOver ? null : chunks.next();
            return chunk == null ? null : new ChunkRecords(chunk);
        }

        @Override
        public void close() throws IOException {
            chunks.close();
        }

        private final class ChunkRecords implements RecordIterator<Object> {
            private final Chunk chunk;
            private final MutableRecordAndPosition<Object> next = new MutableRecordAndPosition<>();

            /** What follows the rows below. Null until the chunk is loaded. */
            private Stop stop;

            private final Queue<RowData> flinkRows = new ArrayDeque<>();

            ChunkRecords(Chunk chunk) {
                this.chunk = chunk;
            }

            @Override
            public RecordAndPosition<Object> next() {
                Object record = nextRecord();
                if (record == null) {
                    return null;
                }
                next.set(record, CheckpointedPosition.NO_OFFSET, position);
                return next;
            }

            @Override
            public void releaseBatch() {
                if (chunk.bytes.length == Chunk.USUAL_BYTES) {
                    spareBuffers.add(chunk.bytes);
                }
            }

            private Object nextRecord() {
                if (!flinkRows.isEmpty()) {
                    position++;
                    return columns.assemble(flinkRows.remove(), constants);
                }
                if (stop == null) {
                    return load();
                }
                switch (stop) {
                    case FULL_BATCH:
                        return decodeBatch();
                    case END_OF_CHUNK:
                        return null;
                    default:
                        return decodeInFlink();
                }
            }

            private Object load() {
                if (takenOver) {
                    stop = Stop.END_OF_CHUNK;
                    return BatchSourceReader.NOTHING;
                }
                if (!begun) {
                    begun = true;
                    decoder.beginSplit(constants);
                }
                decoder.load(chunk);
                return decodeBatch();
            }

            private Object decodeBatch() {
                BatchRef batch = decoder.decode(toDrop);
                stop = decoder.stop();
                toDrop -= decoder.dropped();
                position += batch.size();
                return batch.size() == 0 ? BatchSourceReader.NOTHING : batch;
            }

            private Object decodeInFlink() {
                try {
                    if (stop == Stop.RECORD_FOR_FLINK) {
                        boolean done = format.decode(decoder, flinkRows);
                        stop = done ? Stop.FULL_BATCH : Stop.FILE_FOR_FLINK;
                    } else {
                        readFromSuccessor();
                    }
                } catch (Exception e) {
                    // Flink's reader wraps what its fetcher throws in this class too.
                    throw new RuntimeException(
                            "A record of " + split.path() + " is unreadable.", e);
                }
                for (; toDrop > 0 && !flinkRows.isEmpty(); toDrop--) {
                    flinkRows.remove();
                }
                return flinkRows.isEmpty() ? BatchSourceReader.NOTHING : nextRecord();
            }

            private void readFromSuccessor() throws IOException {
                if (!takenOver) {
                    takenOver = true;
                    toDrop = position;
                    successor = format.stock.createReader(config, split);
                }
                RecordIterator<RowData> batch = successor.readBatch();
                if (batch == null) {
                    stop = Stop.END_OF_CHUNK;
                    closeSuccessor();
                    return;
                }
                for (RecordAndPosition<RowData> row; (row = batch.next()) != null; ) {
                    flinkRows.add(row.getRecord());
                }
                batch.releaseBatch();
            }
        }
    }
}
