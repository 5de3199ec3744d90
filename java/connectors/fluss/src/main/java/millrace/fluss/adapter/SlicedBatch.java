package millrace.fluss.adapter;

import java.nio.ByteBuffer;
import java.util.Iterator;
import org.apache.fluss.exception.CorruptMessageException;
import org.apache.fluss.memory.MemorySegment;
import org.apache.fluss.record.ChangeType;
import org.apache.fluss.record.DefaultLogRecordBatch;
import org.apache.fluss.record.GenericRecord;
import org.apache.fluss.record.LogRecord;
import org.apache.fluss.record.LogRecordBatchFormat;
import org.apache.fluss.utils.CloseableIterator;

/**
 * A log batch whose records are {@link Slice}s, of which it reads nothing. The client copies each
 * response to the heap and never reuses the copy, so the batch may go to another thread.
 */
final class SlicedBatch extends DefaultLogRecordBatch {
    final LogLayout layout;

    /** A slice lies wholly below this offset, or not at all. */
    final long stop;

    private final MemorySegment segment;
    private final int position;
    private final long start;
    private final int sliceRows;

    /** Rows below the offset {@code start} are in no slice. */
    SlicedBatch(
            MemorySegment segment,
            int position,
            LogLayout layout,
            long start,
            long stop,
            int sliceRows) {
        pointTo(segment, position);
        this.segment = segment;
        this.position = position;
        this.layout = layout;
        this.start = start;
        this.stop = stop;
        this.sliceRows = sliceRows;
    }

    @Override
    public CloseableIterator<LogRecord> records(ReadContext context) {
        int rows = getRecordCount();
        if (rows == 0) {
            return CloseableIterator.emptyIterator();
        }
        long base = baseLogOffset();
        if (rows < 0 || base < 0 || nextLogOffset() - base != rows) {
            throw new CorruptMessageException(
                    String.format(
                            "Record batch is corrupt (it has %d records for the offsets %d to %d)",
                            rows, base, lastLogOffset()));
        }
        return CloseableIterator.wrap(new Slices(base, rows));
    }

    /** The rows, as Fluss's code reads them. */
    CloseableIterator<LogRecord> rows(ReadContext context) {
        return super.records(context);
    }

    boolean hasChangeTypes() {
        byte attributes = segment.get(position + LogRecordBatchFormat.attributeOffset(magic()));
        return (attributes & APPEND_ONLY_FLAG_MASK) == 0;
    }

    /** What follows the header, or null if there is no such part of the heap. */
    ByteBuffer body() {
        int header = LogRecordBatchFormat.recordBatchHeaderSize(magic());
        return segment.isOffHeap() || sizeInBytes() < header
                ? null
                : segment.wrap(position + header, sizeInBytes() - header);
    }

    private final class Slices implements Iterator<LogRecord> {
        private final long base;
        private final int rows;

        private int next;

        Slices(long base, int rows) {
            this.base = base;
            this.rows = rows;
            next = start <= base ? 0 : (int) Math.min(start - base, rows);
        }

        @Override
        public boolean hasNext() {
            return next < rows;
        }

        @Override
        public LogRecord next() {
            long offset = base + next;
            int count = Math.min(sliceRows, rows - next);
            if (offset < stop) {
                count = (int) Math.min(count, stop - offset);
            }
            Slice slice = new Slice(SlicedBatch.this, next, count);
            next += count;
            return new GenericRecord(
                    slice.lastOffset(), commitTimestamp(), ChangeType.APPEND_ONLY, slice.asRow());
        }
    }
}
