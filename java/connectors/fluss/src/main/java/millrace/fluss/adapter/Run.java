package millrace.fluss.adapter;

import java.util.List;
import org.apache.fluss.client.table.scanner.ScanRecord;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.record.ChangeType;

/** The slices of one bucket that make one batch. Its offset and timestamp are its last row's. */
final class Run extends ScanRecord {
    final TableBucket bucket;
    final List<Slice> slices;

    Run(TableBucket bucket, List<Slice> slices) {
        this(bucket, slices, slices.get(slices.size() - 1));
    }

    private Run(TableBucket bucket, List<Slice> slices, Slice last) {
        super(last.lastOffset(), last.batch.commitTimestamp(), ChangeType.APPEND_ONLY, null);
        this.bucket = bucket;
        this.slices = slices;
    }

    @Override
    public String toString() {
        return "offsets " + slices.get(0).firstOffset() + " to " + logOffset() + " of " + bucket;
    }
}
