package millrace.runtime.state;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import millrace.runtime.lines.Checkpointing;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.FullSnapshotResources;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupsSavepointStateHandle;
import org.apache.flink.runtime.state.KeyValueStateIterator;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StateSerializerProvider;
import org.apache.flink.runtime.state.restore.FullSnapshotRestoreOperation;
import org.apache.flink.runtime.state.restore.KeyGroup;
import org.apache.flink.runtime.state.restore.KeyGroupEntry;
import org.apache.flink.runtime.state.restore.SavepointRestoreResult;
import org.apache.flink.runtime.state.restore.ThrowingIterator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.StateMigrationException;

/**
 * Fills a native store from stock Flink's snapshots, entry by entry. A canonical savepoint is read
 * directly. Any other kind is first opened by the backend that wrote it.
 */
final class StockImport {
    private final long store;
    private final NativeMirror mirror;
    private final StateTypes types;
    private final List<FlinkState> states;
    private final AbstractStreamOperator<?> host;
    private final CloseableRegistry cancelables;

    StockImport(
            long store,
            NativeMirror mirror,
            StateTypes types,
            List<FlinkState> states,
            AbstractStreamOperator<?> host) {
        this.store = store;
        this.mirror = mirror;
        this.types = types;
        this.states = states;
        this.host = host;
        cancelables = host.getContainingTask().getCancelables();
    }

    /** RocksDB with timers on the heap puts those in {@code rawTimers}. */
    void restore(
            List<KeyedStateHandle> handles,
            Collection<KeyedStateHandle> rawTimers,
            KeyGroupRange range)
            throws IOException {
        try {
            read(handles, rawTimers, range);
        } catch (CancelTaskException e) {
            throw e;
        } catch (Exception e) {
            throw explain(e, handles);
        }
    }

    private static IOException explain(Exception failure, List<KeyedStateHandle> handles) {
        Optional<Throwable> mismatch =
                ExceptionUtils.findThrowable(
                        failure,
                        e ->
                                e instanceof StockEntries.Mismatch
                                        || e instanceof StateMigrationException);
        if (mismatch.isPresent()) {
            // A restart would not help, and would keep the message from the client.
            throw new SuppressRestartsException(
                    new IOException(
                            "Millrace cannot restore the snapshot that stock Flink took of this"
                                    + " operator. "
                                    + mismatch.get().getMessage()
                                    + " Restore it with the query that wrote it, or set"
                                    + " millrace.enabled=false for this job."));
        }
        boolean endsEarly = ExceptionUtils.findThrowable(failure, EOFException.class).isPresent();
        return new IOException(
                "Cannot restore stock Flink's "
                        + handles.stream()
                                .map(SnapshotMarker::nameOf)
                                .collect(Collectors.joining(", "))
                        + ". "
                        + (endsEarly ? "The snapshot is truncated or corrupt." : failure),
                failure);
    }

    private void read(
            List<KeyedStateHandle> handles,
            Collection<KeyedStateHandle> rawTimers,
            KeyGroupRange range)
            throws Exception {
        if (!rawTimers.isEmpty()
                || !handles.stream().allMatch(KeyGroupsSavepointStateHandle.class::isInstance)) {
            new StockBackend(host, types.key).open(handles, rawTimers, range, this::readBackend);
            return;
        }
        ThrowingIterator<SavepointRestoreResult> files =
                new FullSnapshotRestoreOperation<>(
                                range,
                                host.getUserCodeClassloader(),
                                handles,
                                StateSerializerProvider.fromNewRegisteredSerializer(types.key))
                        .restore();
        while (files.hasNext()) {
            readSavepoint(files.next());
        }
    }

    private void readSavepoint(SavepointRestoreResult file) throws Exception {
        StockEntries entries = new StockEntries(states, file.getStateMetaInfoSnapshots());
        try (ThrowingIterator<KeyGroup> groups = file.getRestoredKeyGroups();
                Closeable onCancel = Checkpointing.closeOnCancel(cancelables, groups)) {
            while (groups.hasNext()) {
                KeyGroup group = groups.next();
                try (ThrowingIterator<KeyGroupEntry> stock = group.getKeyGroupEntries()) {
                    if (stock.hasNext()) {
                        importKeyGroup(group.getKeyGroupId(), entries, () -> pass(stock, entries));
                    }
                }
            }
        }
    }

    private static boolean pass(ThrowingIterator<KeyGroupEntry> from, StockEntries to)
            throws IOException {
        if (!from.hasNext()) {
            return false;
        }
        try {
            KeyGroupEntry entry = from.next();
            to.add(entry.getKvStateId(), entry.getKey(), entry.getValue());
            return true;
        } catch (StateMigrationException e) {
            throw new IOException(e);
        }
    }

    private void readBackend(FullSnapshotResources<?> backend) throws IOException {
        StockEntries entries = new StockEntries(states, backend.getMetaInfoSnapshots());
        try (KeyValueStateIterator stock = backend.createKVStateIterator()) {
            while (stock.isValid()) {
                int keyGroup = stock.keyGroup();
                importKeyGroup(keyGroup, entries, () -> pass(stock, keyGroup, entries));
            }
        }
    }

    private static boolean pass(KeyValueStateIterator from, int keyGroup, StockEntries to)
            throws IOException {
        if (!from.isValid() || from.keyGroup() != keyGroup) {
            return false;
        }
        to.add(from.kvStateId(), from.key(), from.value());
        from.next();
        return true;
    }

    private void importKeyGroup(int keyGroup, StockEntries entries, StockEntries.Cursor cursor)
            throws IOException {
        if (cancelables.isClosed()) {
            throw new CancelTaskException();
        }
        mirror.importInto(store, keyGroup, entries.stream(cursor));
    }
}
