package millrace.paimon.adapter;

import java.util.Set;
import millrace.columnar.DecodedBatch;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.flink.source.RecordLimiter;
import org.apache.paimon.reader.RecordReader;

/** A batch, or one of Paimon's batches of rows, on its way to the task. It is its only record. */
final class Fetch implements RecordsWithSplitIds<Fetch> {
    /** One of these two is null. */
    final DecodedBatch batch;

    final RecordReader.RecordIterator<InternalRow> rows;

    /** How many of the batch's rows are within the LIMIT. */
    int count;

    /** Counts the rows as they are emitted; null if there is no LIMIT. */
    RecordLimiter limiter;

    long timestamp;
    String split;
    Runnable onRowsReleased;

    private boolean taken;

    Fetch(DecodedBatch batch, RecordReader.RecordIterator<InternalRow> rows) {
        this.batch = batch;
        this.rows = rows;
    }

    @Override
    public String nextSplit() {
        return taken ? null : split;
    }

    @Override
    public Fetch nextRecordFromSplit() {
        Fetch next = taken ? null : this;
        taken = true;
        return next;
    }

    @Override
    public Set<String> finishedSplits() {
        return Set.of();
    }

    @Override
    public void recycle() {
        if (batch != null) {
            batch.close();
            return;
        }
        try {
            rows.releaseBatch();
        } finally {
            onRowsReleased.run();
        }
    }
}
