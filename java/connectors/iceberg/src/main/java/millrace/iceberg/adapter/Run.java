package millrace.iceberg.adapter;

import java.util.List;
import java.util.Set;
import millrace.columnar.DecodedBatch;
import millrace.runtime.edge.BatchSlicer;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.flink.source.reader.RecordAndPosition;

/**
 * Consecutive rows of one file, on their way from the fetcher's thread to the task's: a batch, or
 * rows of Iceberg's own reader.
 */
final class Run implements RecordsWithSplitIds<RecordAndPosition<Object>> {
    private final DecodedBatch batch;
    private final BatchSlicer slicer;
    private final List<RowData> rows;

    private int first;
    private int end;
    private String split;
    private int file;
    private long position;

    /** The slicer is used on the task's thread only. */
    Run(DecodedBatch batch, BatchSlicer slicer) {
        this.batch = batch;
        this.slicer = slicer;
        rows = null;
        end = batch.rows().size();
    }

    Run(List<RowData> rows) {
        batch = null;
        slicer = null;
        this.rows = rows;
        end = rows.size();
    }

    int size() {
        return end - first;
    }

    /** Returns how many of its first rows it has dropped: {@code count}, or all that it had. */
    int drop(long count) {
        int dropped = (int) Math.min(count, size());
        first += dropped;
        return dropped;
    }

    void keepAtMost(long count) {
        end = first + (int) Math.min(count, size());
    }

    /**
     * @param before the number of the file's rows before these
     */
    void place(String splitId, int fileIndex, long before) {
        split = splitId;
        file = fileIndex;
        position = before;
    }

    @Override
    public String nextSplit() {
        String next = split;
        split = null;
        return next;
    }

    @Override
    public RecordAndPosition<Object> nextRecordFromSplit() {
        if (first == end) {
            return null;
        }
        int count = batch == null ? 1 : size();
        Object record = batch == null ? rows.get(first) : slicer.slice(batch.rows(), first, count);
        first += count;
        position += count;
        return new RecordAndPosition<>(record, file, position);
    }

    @Override
    public Set<String> finishedSplits() {
        return Set.of();
    }

    @Override
    public void recycle() {
        if (batch != null) {
            batch.close();
        }
    }
}
