package millrace.delta.adapter;

import io.delta.kernel.CommitActions;
import io.delta.kernel.CommitRange;
import io.delta.kernel.CommitRangeBuilder.CommitBoundary;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.CommitRangeNotFoundException;
import io.delta.kernel.exceptions.ConcurrentWriteException;
import io.delta.kernel.exceptions.StartVersionNotFoundException;
import io.delta.kernel.exceptions.TableAlreadyExistsException;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.DeltaLogActionUtils.DeltaAction;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.transaction.CreateTableTransactionBuilder;
import io.delta.kernel.transaction.DataLayoutSpec;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import millrace.delta.table.Column;
import millrace.delta.table.Commit;
import millrace.delta.table.DataFile;
import millrace.delta.table.DataFiles;
import millrace.delta.table.DeltaException;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.TableLayout;
import millrace.delta.table.TableVersion;
import org.apache.flink.table.types.logical.RowType;

/** A table's log through Kernel. */
final class KernelTable implements DeltaTable {
    static final String ENGINE_NAME = "Millrace";

    private final Engine engine;
    private final Path root;
    private final DataFiles files;
    private final Map<TableLayout, List<Column>> columns = new ConcurrentHashMap<>();

    KernelTable(Engine engine, Path root, DataFiles files) {
        this.engine = engine;
        this.root = root;
        this.files = files;
    }

    @Override
    public String path() {
        return root.toString();
    }

    @Override
    public DataFiles files() {
        return files;
    }

    @Override
    public Optional<TableVersion> findLatest() {
        try {
            return Optional.of(load(TableManager.loadSnapshot(path())));
        } catch (TableNotFoundException e) {
            return Optional.empty();
        }
    }

    @Override
    public TableVersion at(long version) {
        return load(TableManager.loadSnapshot(path()).atVersion(version));
    }

    @Override
    public TableVersion asOf(long epochMillis) {
        Snapshot latest = TableManager.loadSnapshot(path()).build(engine);
        return latest.getTimestamp(engine) <= epochMillis
                ? new KernelVersion(engine, latest)
                : load(TableManager.loadSnapshot(path()).atTimestamp(epochMillis, latest));
    }

    private TableVersion load(SnapshotBuilder snapshot) {
        return new KernelVersion(engine, snapshot.build(engine));
    }

    @Override
    public void create(
            RowType type, List<String> partitionColumns, Map<String, String> properties) {
        CreateTableTransactionBuilder creation =
                TableManager.buildCreateTableTransaction(
                                path(), KernelTypes.struct(type), ENGINE_NAME)
                        .withTableProperties(properties);
        if (!partitionColumns.isEmpty()) {
            creation.withDataLayoutSpec(
                    DataLayoutSpec.partitioned(
                            partitionColumns.stream()
                                    .map(io.delta.kernel.expressions.Column::new)
                                    .collect(Collectors.toList())));
        }
        try {
            KernelVersion.maintain(
                    engine,
                    path(),
                    creation.build(engine).commit(engine, CloseableIterable.emptyIterable()));
        } catch (TableAlreadyExistsException | ConcurrentWriteException e) {
            // The caller checks the schema of the table that won.
        }
    }

    @Override
    public TableLayout draft(RowType type, List<String> partitionColumns) {
        return new TableLayout("", KernelTypes.struct(type).toJson(), "none", partitionColumns);
    }

    @Override
    public boolean endsAt(long version) throws IOException {
        String prefix = FileNames.listingPrefix(new Path(root, "_delta_log"), version);
        long last = -1;
        try (CloseableIterator<FileStatus> log = engine.getFileSystemClient().listFrom(prefix)) {
            while (log.hasNext() && last <= version) {
                String file = log.next().getPath();
                if (FileNames.isCommitFile(file)) {
                    last = FileNames.deltaVersion(file);
                }
            }
        } catch (FileNotFoundException e) {
            return false;
        }
        return last == version;
    }

    @Override
    public void readCommits(long first, long last, Predicate<Commit> visitor) throws IOException {
        CommitRange range;
        try {
            range =
                    TableManager.loadCommitRange(path(), CommitBoundary.atVersion(first))
                            .withEndBoundary(CommitBoundary.atVersion(last))
                            .build(engine);
        } catch (StartVersionNotFoundException | CommitRangeNotFoundException e) {
            throw new DeltaException(
                            "The log of the Delta table at %s no longer has version %d, which the"
                                    + " stream must read next. It was cleaned up: see the table's"
                                    + " delta.logRetentionDuration.",
                            path(), first)
                    .causedBy(e);
        }
        Set<DeltaAction> kinds = Set.of(DeltaAction.ADD, DeltaAction.REMOVE, DeltaAction.METADATA);
        try (CloseableIterator<CommitActions> commits = range.getCommitActions(engine, kinds)) {
            boolean wantsMore = true;
            while (wantsMore && commits.hasNext()) {
                wantsMore = visitor.test(read(commits.next()));
            }
        }
    }

    /** Reading the actions to their end closes their file. */
    private static Commit read(CommitActions commit) throws IOException {
        TableLayout layout = null;
        List<DataFile> added = new ArrayList<>();
        boolean removesData = false;
        try (CloseableIterator<Row> actions =
                Utils.intoRows(
                        commit.getActions()
                                .map(
                                        batch ->
                                                new FilteredColumnarBatch(
                                                        batch, Optional.empty())))) {
            while (actions.hasNext()) {
                Row action = actions.next();
                Row add = part(action, DeltaAction.ADD);
                if (add != null && new AddFile(add).getDataChange()) {
                    added.add(KernelActions.file(add));
                }
                Row remove = part(action, DeltaAction.REMOVE);
                removesData |= remove != null && new RemoveFile(remove).getDataChange();
                Row metadata = part(action, DeltaAction.METADATA);
                if (metadata != null) {
                    layout = KernelActions.layout(Metadata.fromRow(metadata));
                }
            }
        }
        return new Commit(commit.getVersion(), layout, added, removesData);
    }

    private static Row part(Row action, DeltaAction kind) {
        int ordinal = action.getSchema().indexOf(kind.colName);
        return action.isNullAt(ordinal) ? null : action.getStruct(ordinal);
    }

    @Override
    public List<Column> columns(TableLayout layout) {
        return columns.computeIfAbsent(layout, KernelTypes::columns);
    }
}
