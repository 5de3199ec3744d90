package millrace.delta.source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import millrace.delta.table.Column;
import millrace.delta.table.Commit;
import millrace.delta.table.Condition;
import millrace.delta.table.DataFile;
import millrace.delta.table.DeltaException;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.SchemaMatch;
import millrace.delta.table.TableLayout;
import millrace.delta.table.TableVersion;
import org.apache.flink.table.types.logical.RowType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes splits of a table's snapshot and of its commits. It has no state. */
final class SplitFinder {
    /** A stream that is far behind looks no further ahead than about this many splits. */
    static final int ENOUGH_SPLITS = 10_000;

    private static final Logger LOG = LoggerFactory.getLogger(SplitFinder.class);

    private final DeltaTable table;
    private final ScanOptions options;
    private final RowType type;
    private final Condition condition;

    SplitFinder(DeltaTable table, ScanOptions options, RowType type, Condition condition) {
        this.table = table;
        this.options = options;
        this.type = type;
        this.condition = condition;
    }

    Discovery first() throws IOException {
        TableVersion snapshot = options.snapshot(table);
        TableLayout layout = snapshot.layout();
        List<DeltaSplit> splits = new ArrayList<>();
        if (options.mode != ScanOptions.Mode.NEW_COMMITS) {
            snapshot.forEachFile(
                    !condition.isAlways(), splitter(snapshot.number(), layout, splits));
            // The log gives the newest first, which would make most rows late.
            splits.sort(Comparator.comparingLong(split -> split.file.modificationTime));
        }
        return new Discovery(snapshot.number(), layout, splits);
    }

    /** The splits of the commits after {@code last}. */
    Discovery next(Discovery last) throws IOException {
        Progress progress = new Progress(last);
        if (!table.endsAt(last.version)) {
            TableVersion latest = table.latest();
            last.layout.requireSameTable(latest.layout(), table.path());
            if (latest.number() < last.version) {
                throw new DeltaException(
                        "The log of the Delta table at %s ends at version %d, but the stream has"
                                + " read version %d. Was it restored from a backup?",
                        table.path(), latest.number(), last.version);
            }
            if (latest.number() > last.version) {
                table.readCommits(last.version + 1, latest.number(), progress);
            }
        }
        return new Discovery(progress.version, progress.layout, progress.splits);
    }

    /** Throws if the layout does not match the job. */
    private Consumer<DataFile> splitter(long version, TableLayout layout, List<DeltaSplit> splits) {
        List<Column> columns = SchemaMatch.forReading(table, layout, type);
        return file -> {
            if (!condition.mayHold(file, columns)) {
                return;
            }
            DataFile kept = file.withoutStatistics();
            long parts = Math.max(1, Math.round((double) file.size / options.splitBytes));
            long length = file.size / parts + 1;
            for (long part = 0; part < parts; part++) {
                splits.add(new DeltaSplit(version, layout, kept, part * length, length, 0));
            }
        };
    }

    private final class Progress implements Predicate<Commit> {
        final List<DeltaSplit> splits = new ArrayList<>();

        long version;
        TableLayout layout;

        Progress(Discovery last) {
            version = last.version;
            layout = last.layout;
        }

        @Override
        public boolean test(Commit commit) {
            version = commit.version;
            layout = commit.layout == null ? layout : commit.layout;
            if (commit.removesData && !options.skipsChangeCommits) {
                throw new DeltaException(
                        "Version %d of the Delta table at %s deletes or updates rows, which a"
                                + " stream of appended rows cannot express. To go on without such"
                                + " commits, set 'scan.skip-change-commits' = 'true'.",
                        version, table.path());
            }
            if (commit.removesData) {
                LOG.warn("Skipping version {} of {}, which changes rows.", version, table.path());
            } else if (!commit.added.isEmpty()) {
                commit.added.forEach(splitter(version, layout, splits));
            }
            return splits.size() < ENOUGH_SPLITS;
        }
    }
}
