package millrace.paimon.adapter;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.paimon.flink.source.FileStoreSourceSplit;
import org.apache.paimon.flink.source.RecordLimiter;
import org.apache.paimon.flink.source.metrics.FileStoreSourceReaderMetrics;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.Splits;
import org.apache.paimon.table.source.TableRead;

/**
 * Reads one split after another, in place of Paimon's FileStoreSourceSplitReader. Native batches
 * own their memory, so it reads ahead of them. Paimon's rows live in their reader, so after a fetch
 * of those it waits until the task has released them.
 *
 * <p>Threading: the fetcher's thread, but for {@link #wakeUp} and that release.
 */
final class BatchSplitReader implements SplitReader<Fetch, FileStoreSourceSplit> {
    private final ReaderMembers members;
    private final FileOpener opener;
    private final TableRead read;
    private final RecordLimiter limiter;
    private final FileStoreSourceReaderMetrics metrics;
    private final Queue<FileStoreSourceSplit> splits = new ArrayDeque<>();

    private FileStoreSourceSplit split;
    private SplitCursor cursor;
    private boolean paused;

    private boolean rowsAreOut;
    private boolean woken;

    /** Takes the parts of {@code stock}, which is not used any further. */
    BatchSplitReader(ReaderMembers members, Object stock, FileOpener opener) {
        this.members = members;
        this.opener = opener;
        read = (TableRead) members.tableRead.get(stock);
        limiter = (RecordLimiter) members.limiter.get(stock);
        metrics = (FileStoreSourceReaderMetrics) members.metrics.get(stock);
    }

    @Override
    public RecordsWithSplitIds<Fetch> fetch() throws IOException {
        if (split == null) {
            start(splits.remove());
        }
        if (!awaitTurn()) {
            return new RecordsBySplits<>(Map.of(), Set.of());
        }
        Fetch fetch = limiter != null && limiter.reachLimit() ? null : next();
        if (fetch == null) {
            Set<String> finished = Set.of(split.splitId());
            close();
            return new RecordsBySplits<>(Map.of(), finished);
        }
        fetch.split = split.splitId();
        long created = metrics.getLatestFileCreationTime();
        fetch.timestamp =
                created == FileStoreSourceReaderMetrics.UNDEFINED ? Long.MIN_VALUE : created;
        if (fetch.rows == null) {
            Arrays.setAll(fetch.counts, i -> withinLimit(fetch.batches.get(i).rows().size()));
        } else {
            fetch.limiter = limiter;
            fetch.onRowsReleased = () -> setRowsAreOut(false);
            setRowsAreOut(true);
        }
        return fetch;
    }

    private void start(FileStoreSourceSplit next) {
        split = next;
        Split files = Splits.underlying(next.split());
        if (files instanceof DataSplit) {
            metrics.recordSnapshotUpdate(
                    ((DataSplit) files)
                            .earliestFileCreationEpochMillis()
                            .orElse(FileStoreSourceReaderMetrics.UNDEFINED));
        }
        if (limiter != null) {
            limiter.add(next.recordsToSkip());
        }
    }

    private Fetch next() throws IOException {
        if (cursor == null) {
            cursor =
                    new SplitCursor(
                            members,
                            opener,
                            read.createReader(split.split()),
                            split.recordsToSkip());
        }
        return cursor.next();
    }

    private int withinLimit(int rows) {
        if (limiter == null) {
            return rows;
        }
        int count = 0;
        for (; count < rows && !limiter.reachLimit(); count++) {
            limiter.increment();
        }
        return count;
    }

    /** False if it was woken before it could go on. */
    private synchronized boolean awaitTurn() throws InterruptedIOException {
        try {
            while ((paused || rowsAreOut) && !woken) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The reader of a Paimon table was interrupted.");
        }
        woken = false;
        return !paused && !rowsAreOut;
    }

    private synchronized void setRowsAreOut(boolean out) {
        rowsAreOut = out;
        notifyAll();
    }

    @Override
    public synchronized void wakeUp() {
        woken = true;
        notifyAll();
    }

    @Override
    public void handleSplitsChanges(SplitsChange<FileStoreSourceSplit> added) {
        splits.addAll(added.splits());
    }

    /** As in Paimon, only the split that is being read can be paused. */
    @Override
    public void pauseOrResumeSplits(
            Collection<FileStoreSourceSplit> pause, Collection<FileStoreSourceSplit> resume) {
        paused = (paused || includesCurrent(pause)) && !includesCurrent(resume);
    }

    private boolean includesCurrent(Collection<FileStoreSourceSplit> some) {
        return split != null && some.stream().anyMatch(s -> s.splitId().equals(split.splitId()));
    }

    /** Also ends a split. */
    @Override
    public void close() throws IOException {
        try (SplitCursor closing = cursor) {
            cursor = null;
            split = null;
        }
    }
}
