package millrace.files;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.MutableRecordAndPosition;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.apache.flink.table.data.RowData;

/**
 * Turns the splits of one source reader into records: BatchRefs, rows and {@link #NOTHING}.
 *
 * <p>Flink counterpart: DeserializationSchemaAdapter. As there, a position is the number of rows
 * since the start of the split, and restoring decodes and drops that many.
 *
 * <p>Threading: Flink's fetcher thread only reads bytes. The iterators decode them, on the task's
 * thread, so no other thread ever sees native memory and a batch is used while it is in the cache.
 */
final class JsonBulkFormat implements BulkFormat<Object, FileSourceSplit> {
    private static final long serialVersionUID = 1L;

    /**
     * Stands for lines that gave no row. Flink's reader recurses for every iterator without a
     * record, which would overflow the stack while restoring far into a file.
     */
    static final Object NOTHING = new Object();

    private final transient JsonLinesDecoder decoder;
    private final JsonFormat format;

    /** Null if batches are emitted as they are. */
    private final transient BatchRows batchRows;

    private final transient Queue<byte[]> spareBuffers = new ConcurrentLinkedQueue<>();

    JsonBulkFormat(JsonLinesDecoder decoder, JsonFormat format, boolean emitBatches) {
        this.decoder = decoder;
        this.format = format;
        batchRows = emitBatches ? null : new BatchRows(format.rowType(), true);
    }

    @Override
    public Reader<Object> createReader(Configuration config, FileSourceSplit split)
            throws IOException {
        return new SplitReader(split);
    }

    @Override
    public Reader<Object> restoreReader(Configuration config, FileSourceSplit split)
            throws IOException {
        return new SplitReader(split);
    }

    @Override
    public boolean isSplittable() {
        return true;
    }

    @Override
    public TypeInformation<Object> getProducedType() {
        return TypeInformation.of(Object.class);
    }

    private final class SplitReader implements Reader<Object> {
        private final LineChunkReader chunks;
        private final long restoredRows;

        /** Restored ones included. The task's thread only. */
        private long decodedRows;

        SplitReader(FileSourceSplit split) throws IOException {
            chunks = new LineChunkReader(split, spareBuffers);
            restoredRows =
                    split.getReaderPosition()
                            .map(CheckpointedPosition::getRecordsAfterOffset)
                            .orElse(0L);
        }

        @Override
        public RecordIterator<Object> readBatch() throws IOException {
            return chunks.reachedEnd() ? null : new ChunkRecords(chunks.nextRecord(null));
        }

        @Override
        public void close() throws IOException {
            chunks.close();
        }

        private final class ChunkRecords implements RecordIterator<Object> {
            private final LineChunk chunk;
            private final MutableRecordAndPosition<Object> next = new MutableRecordAndPosition<>();
            private final Queue<RowData> flinkRows = new ArrayDeque<>();

            private boolean loaded;

            // The rows of the last batch that are still to be emitted one by one.
            private int batchRow;
            private int batchSize;

            ChunkRecords(LineChunk chunk) {
                this.chunk = chunk;
            }

            @Override
            public RecordAndPosition<Object> next() {
                Object record = nextRecord();
                if (record == null) {
                    return null;
                }
                next.set(
                        decodedRows > restoredRows ? record : NOTHING,
                        CheckpointedPosition.NO_OFFSET,
                        Math.max(decodedRows, restoredRows));
                return next;
            }

            @Override
            public void releaseBatch() {
                chunks.recycle(chunk);
            }

            private Object nextRecord() {
                if (!loaded) {
                    loaded = true;
                    decoder.load(chunk);
                    return decodeBatch();
                }
                if (batchRow < batchSize) {
                    decodedRows++;
                    return batchRows.copy(batchRow++);
                }
                if (!flinkRows.isEmpty()) {
                    decodedRows++;
                    return flinkRows.remove();
                }
                if (decoder.isUnsure()) {
                    return decodeInFlink();
                }
                return decoder.offset() < chunk.end ? decodeBatch() : null;
            }

            private Object decodeBatch() {
                // No batch has rows from both sides of the restored position.
                boolean restoring = decodedRows < restoredRows;
                long maxRows = restoring ? restoredRows - decodedRows : Long.MAX_VALUE;
                BatchRef batch = decoder.decode((int) Math.min(maxRows, Integer.MAX_VALUE));
                if (batch.size() == 0) {
                    return NOTHING;
                }
                if (batchRows == null || restoring) {
                    decodedRows += batch.size();
                    return batch;
                }
                batchRows.pointTo(batch);
                batchRow = 0;
                batchSize = batch.size();
                return nextRecord();
            }

            private Object decodeInFlink() {
                int start = decoder.offset();
                decoder.moveTo(LineChunk.afterLineFeed(chunk.bytes, start, chunk.end));
                try {
                    format.decode(chunk.line(start, decoder.offset()), flinkRows);
                } catch (Exception e) {
                    // Flink's reader wraps what its fetcher throws in this class too.
                    throw new RuntimeException("A line of a JSON file could not be read.", e);
                }
                return flinkRows.isEmpty() ? NOTHING : nextRecord();
            }
        }
    }
}
