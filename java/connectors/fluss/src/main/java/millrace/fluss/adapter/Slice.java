package millrace.fluss.adapter;

import org.apache.fluss.row.GenericRow;
import org.apache.fluss.row.InternalRow;

/** Consecutive rows of a log batch. It travels as the one field of a row. */
final class Slice {
    final SlicedBatch batch;
    final int first;
    final int count;

    Slice(SlicedBatch batch, int first, int count) {
        this.batch = batch;
        this.first = first;
        this.count = count;
    }

    static Slice in(InternalRow row) {
        return (Slice) ((GenericRow) row).getField(0);
    }

    InternalRow asRow() {
        return GenericRow.of(this);
    }

    long firstOffset() {
        return batch.baseLogOffset() + first;
    }

    long lastOffset() {
        return firstOffset() + count - 1;
    }
}
