package millrace.paimon.adapter;

import java.util.List;
import java.util.Set;
import millrace.columnar.DecodedBatch;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.flink.source.RecordLimiter;
import org.apache.paimon.reader.RecordReader;

/**
 * Some batches, or one of Paimon's batches of rows, on their way to the task. It is its own record,
 * which stands for the batch that it has reached.
 */
final class Fetch implements RecordsWithSplitIds<Fetch> {
    /** Empty if it has rows. */
    final List<DecodedBatch> batches;

    /** Null if it has batches. */
    final RecordReader.RecordIterator<InternalRow> rows;

    /** How many of each batch's rows are within the LIMIT. */
    final int[] counts;

    /** Counts the rows as they are emitted; null if there is no LIMIT. */
    RecordLimiter limiter;

    long timestamp;
    String split;
    Runnable onRowsReleased;

    private int taken;

    Fetch(List<DecodedBatch> batches, RecordReader.RecordIterator<InternalRow> rows) {
        this.batches = batches;
        this.rows = rows;
        counts = new int[batches.size()];
    }

    BatchRef batch() {
        return batches.get(taken - 1).rows();
    }

    int count() {
        return counts[taken - 1];
    }

    @Override
    public String nextSplit() {
        return taken > 0 ? null : split;
    }

    @Override
    public Fetch nextRecordFromSplit() {
        return taken++ < Math.max(1, batches.size()) ? this : null;
    }

    @Override
    public Set<String> finishedSplits() {
        return Set.of();
    }

    @Override
    public void recycle() {
        if (rows == null) {
            batches.forEach(DecodedBatch::close);
            return;
        }
        try {
            rows.releaseBatch();
        } finally {
            onRowsReleased.run();
        }
    }
}
