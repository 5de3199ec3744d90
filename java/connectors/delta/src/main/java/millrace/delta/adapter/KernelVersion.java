package millrace.delta.adapter;

import io.delta.kernel.Operation;
import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.commit.CommitFailedException;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.ConcurrentWriteException;
import io.delta.kernel.exceptions.MaxCommitRetryLimitReachedException;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.transaction.UpdateTableTransactionBuilder;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import millrace.delta.table.DataFile;
import millrace.delta.table.DeltaException;
import millrace.delta.table.TableLayout;
import millrace.delta.table.TableVersion;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of Kernel's snapshots. */
final class KernelVersion implements TableVersion {
    private static final Logger LOG = LoggerFactory.getLogger(KernelVersion.class);

    /** Kernel takes these, and leaves it to us to write their files in another way. */
    private static final List<String> UNWRITABLE =
            List.of("icebergCompatV2", "icebergCompatV3", "materializePartitionColumns");

    private final Engine engine;
    private final Snapshot snapshot;

    KernelVersion(Engine engine, Snapshot snapshot) {
        this.engine = engine;
        this.snapshot = snapshot;
    }

    @Override
    public long number() {
        return snapshot.getVersion();
    }

    @Override
    public TableLayout layout() {
        return KernelActions.layout(snapshot.getMetadata());
    }

    @Override
    public void forEachFile(boolean withStatistics, Consumer<DataFile> visitor) throws IOException {
        Scan scan = snapshot.getScanBuilder().build();
        try (CloseableIterator<Row> files =
                Utils.intoRows(scan.getScanFiles(engine, withStatistics))) {
            while (files.hasNext()) {
                Row add = files.next().getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL);
                visitor.accept(KernelActions.file(add));
            }
        }
    }

    @Override
    public void requireWritable(boolean removesFiles) {
        Metadata metadata = snapshot.getMetadata();
        Set<String> features = snapshot.getProtocol().getWriterFeatures();
        TableFeatures.validateKernelCanWriteToTable(
                snapshot.getProtocol(), metadata, snapshot.getPath());
        for (String feature : UNWRITABLE) {
            refuseIf(features.contains(feature), "write", feature);
        }
        if (removesFiles) {
            String update = "update by primary key";
            refuseIf(TableConfig.APPEND_ONLY_ENABLED.fromMetadata(metadata), update, "appendOnly");
            refuseIf(
                    TableConfig.CHANGE_DATA_FEED_ENABLED.fromMetadata(metadata),
                    update,
                    "changeDataFeed");
            refuseIf(features.contains("rowTracking"), update, "rowTracking");
        }
    }

    private void refuseIf(boolean hasFeature, String action, String feature) {
        if (hasFeature) {
            throw new DeltaException(
                    "The connector cannot %s the Delta table at %s, which has the feature %s.",
                    action, snapshot.getPath(), feature);
        }
    }

    @Override
    public int indexedColumns() {
        return TableConfig.DATA_SKIPPING_NUM_INDEXED_COLS.fromMetadata(snapshot.getMetadata());
    }

    @Override
    public boolean hasCommitted(String writer, long transaction) {
        return snapshot.getLatestTransactionVersion(engine, writer).orElse(-1L) >= transaction;
    }

    @Override
    public boolean commit(
            String writer,
            long transaction,
            List<DataFile> added,
            List<DataFile> removed,
            boolean exclusive) {
        List<Row> actions = new ArrayList<>();
        removed.forEach(file -> actions.add(KernelActions.removal(file)));
        added.forEach(file -> actions.add(KernelActions.addition(file)));
        UpdateTableTransactionBuilder update =
                snapshot.buildUpdateTableTransaction(KernelTable.ENGINE_NAME, Operation.WRITE)
                        .withTransactionId(writer, transaction);
        if (exclusive) {
            update.withMaxRetries(0);
        }
        CloseableIterable<Row> rows =
                CloseableIterable.inMemoryIterable(Utils.toCloseableIterator(actions.iterator()));
        try {
            maintain(engine, snapshot.getPath(), update.build(engine).commit(engine, rows));
            return true;
        } catch (ConcurrentWriteException e) {
            return false;
        } catch (MaxCommitRetryLimitReachedException e) {
            if (e.getCause() instanceof CommitFailedException
                    && ((CommitFailedException) e.getCause()).isConflict()) {
                return false;
            }
            throw e;
        }
    }

    /** The commit stands whatever happens here, and a later one catches up. */
    static void maintain(Engine engine, String path, TransactionCommitResult commit) {
        for (PostCommitHook hook : commit.getPostCommitHooks()) {
            try {
                if (hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT) {
                    // Unlike the hook, this also deletes the entries that have expired.
                    TableManager.loadSnapshot(path).build(engine).writeCheckpoint(engine);
                } else if (hook.getType() == PostCommitHook.PostCommitHookType.CHECKSUM_SIMPLE) {
                    hook.threadSafeInvoke(engine);
                }
            } catch (IOException | RuntimeException e) {
                LOG.warn(
                        "{} failed after version {} of {}.",
                        hook.getType(),
                        commit.getVersion(),
                        path,
                        e);
            }
        }
    }
}
