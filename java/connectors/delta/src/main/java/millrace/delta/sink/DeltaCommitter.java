package millrace.delta.sink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import millrace.delta.table.DataFile;
import millrace.delta.table.DeltaException;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.TableVersion;
import org.apache.flink.api.connector.sink2.Committer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one version of the files of one checkpoint. Flink calls it for each, in their order. */
final class DeltaCommitter implements Committer<Written> {
    private static final Logger LOG = LoggerFactory.getLogger(DeltaCommitter.class);
    private static final int MAX_ATTEMPTS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    private final DeltaTable table;
    private final WriteOptions options;
    private final long startTime = System.currentTimeMillis();

    DeltaCommitter(DeltaTable table, WriteOptions options) {
        this.table = table;
        this.options = options;
    }

    @Override
    public void commit(Collection<CommitRequest<Written>> requests)
            throws IOException, InterruptedException {
        // A restore gives the same requests, but perhaps in another order.
        List<Written> changes =
                requests.stream()
                        .map(CommitRequest::getCommittable)
                        .sorted(Comparator.comparing(written -> written.writer))
                        .collect(Collectors.toList());
        Written first = changes.get(0);
        for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
            TableVersion latest = table.latest();
            first.layout.requireSameTable(latest.layout(), table.path());
            if (latest.hasCommitted(first.writer, first.transaction)) {
                requests.forEach(CommitRequest::signalAlreadyCommitted);
                return;
            }
            latest.requireWritable(!first.primaryKey.isEmpty());
            for (Written written : changes) {
                LayoutChange.requireHarmless(table, written.layout, latest.layout());
                requirePresent(written.files);
            }
            if (first.primaryKey.isEmpty() ? append(changes, latest) : merge(changes, latest)) {
                return;
            }
            LOG.info("Another writer has changed {}. Trying again.", table.path());
            long pause = Math.min(LONGEST_PAUSE_MILLIS, 20L * attempt);
            Thread.sleep(ThreadLocalRandom.current().nextLong(pause));
        }
        throw new DeltaException(
                "Other writers' commits to the Delta table at %s were in the way of ours %d times.",
                table.path(), MAX_ATTEMPTS);
    }

    /** VACUUM takes files that wait in a savepoint for strays. */
    private void requirePresent(List<DataFile> files) throws IOException {
        for (DataFile file : files) {
            if (file.modificationTime < startTime && !table.files().exists(file.path)) {
                throw new DeltaException(
                        "The file %s of the Delta table at %s was deleted before it was committed,"
                                + " perhaps by VACUUM. Its rows are lost to this state.",
                        file.path, table.path());
            }
        }
    }

    private static boolean append(List<Written> changes, TableVersion latest) {
        List<DataFile> files = new ArrayList<>();
        changes.forEach(written -> files.addAll(written.files));
        Written first = changes.get(0);
        return latest.commit(first.writer, first.transaction, files, List.of(), false);
    }

    /**
     * If committing throws, the commit may stand, so no file is deleted. A conflict may be with our
     * own commit, if the file system's client has sent it twice.
     */
    private boolean merge(List<Written> changes, TableVersion latest) throws IOException {
        KeyMerge merge = new KeyMerge(table, latest, changes, options);
        Written first = changes.get(0);
        boolean committed =
                latest.commit(first.writer, first.transaction, merge.added, merge.removed, true)
                        || table.latest().hasCommitted(first.writer, first.transaction);
        for (DataFile file : committed ? merge.spent : merge.copies) {
            table.files().delete(file.path);
        }
        return committed;
    }

    @Override
    public void close() {}
}
