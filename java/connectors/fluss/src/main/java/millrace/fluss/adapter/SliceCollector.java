package millrace.fluss.adapter;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.fluss.client.table.scanner.ScanRecord;
import org.apache.fluss.client.table.scanner.log.LogFetchBuffer;
import org.apache.fluss.client.table.scanner.log.LogFetchCollector;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.metadata.TableBucket;

/** Takes slices from the client's collector until a poll is large enough, and joins them. */
final class SliceCollector extends LogFetchCollector {
    /** Flink queues a few polls, and each keeps its log batches on the heap. */
    private static final int POLL_BYTES = 1 << 20;

    private static final int POLL_SLICES = 4096;

    private final LogFetchCollector stock;
    private final int batchSize;

    /** {@code stock} gives one slice at a time. */
    SliceCollector(LogFetchCollector stock, int batchSize) {
        super(null, null, new Configuration(), null);
        this.stock = stock;
        this.batchSize = batchSize;
    }

    /** A failure drops the slices before it. It ends the task, whose state does not have them. */
    @Override
    public Map<TableBucket, List<ScanRecord>> collectFetch(LogFetchBuffer buffer) {
        Map<TableBucket, List<Slice>> slices = new HashMap<>();
        long bytes = 0;
        for (int count = 0; count < POLL_SLICES && bytes < POLL_BYTES; count++) {
            Map<TableBucket, List<ScanRecord>> one = stock.collectFetch(buffer);
            if (one.isEmpty()) {
                break;
            }
            TableBucket bucket = one.keySet().iterator().next();
            Slice slice = Slice.in(one.get(bucket).get(0).getRow());
            slices.computeIfAbsent(bucket, key -> new ArrayList<>()).add(slice);
            bytes += (long) slice.batch.sizeInBytes() * slice.count / slice.batch.getRecordCount();
        }
        Map<TableBucket, List<ScanRecord>> runs = new HashMap<>();
        slices.forEach((bucket, own) -> runs.put(bucket, join(bucket, own)));
        return runs;
    }

    private List<ScanRecord> join(TableBucket bucket, List<Slice> slices) {
        List<ScanRecord> runs = new ArrayList<>();
        int first = 0;
        int rows = 0;
        for (int i = 0; i < slices.size(); i++) {
            Slice slice = slices.get(i);
            if (rows + slice.count > batchSize
                    || (i > 0 && stopsBetween(slices.get(i - 1), slice))) {
                runs.add(new Run(bucket, slices.subList(first, i)));
                first = i;
                rows = 0;
            }
            rows += slice.count;
        }
        runs.add(new Run(bucket, slices.subList(first, slices.size())));
        return runs;
    }

    /** The connector drops a record whose offset is not below the split's stopping offset. */
    private static boolean stopsBetween(Slice earlier, Slice later) {
        return earlier.lastOffset() < later.batch.stop && later.lastOffset() >= later.batch.stop;
    }
}
