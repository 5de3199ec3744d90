package millrace.delta.source;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import millrace.delta.table.TableLayout;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.util.ExceptionUtils;

/**
 * Hands out splits in the order of the log, one for each request.
 *
 * <p>Threading: the coordinator's thread, but Flink's one worker thread polls the log. That has a
 * place in the log of its own, since the state moves only once the splits have arrived.
 */
final class DeltaEnumerator implements SplitEnumerator<DeltaSplit, Discovery> {
    private final SplitEnumeratorContext<DeltaSplit> context;
    private final SplitFinder finder;
    private final ScanOptions options;
    private final Deque<DeltaSplit> pending = new ArrayDeque<>();
    private final Set<Integer> waiting = new LinkedHashSet<>();

    private long version;

    /** Null until the first splits are found. */
    private TableLayout layout;

    private Discovery polled;
    private volatile boolean hasEnough;

    /** {@code restored} is null for a new job. */
    DeltaEnumerator(
            SplitEnumeratorContext<DeltaSplit> context,
            SplitFinder finder,
            ScanOptions options,
            Discovery restored) {
        this.context = context;
        this.finder = finder;
        this.options = options;
        take(restored, null);
    }

    /** Not before now, since Flink constructs it on a thread that must not wait. */
    @Override
    public void start() {
        if (layout == null) {
            try {
                take(finder.first(), null);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        polled = new Discovery(version, layout, List.of());
        if (options.mode != ScanOptions.Mode.SNAPSHOT) {
            context.callAsync(this::poll, this::take, 0, options.pollMillis);
        }
    }

    private Discovery poll() throws IOException {
        if (hasEnough) {
            return null;
        }
        polled = finder.next(polled);
        return polled;
    }

    private void take(Discovery found, Throwable failure) {
        if (failure != null) {
            ExceptionUtils.rethrow(failure);
        }
        if (found != null) {
            version = found.version;
            layout = found.layout;
            pending.addAll(found.splits);
            assign();
        }
    }

    @Override
    public void handleSplitRequest(int subtask, String host) {
        waiting.add(subtask);
        assign();
    }

    @Override
    public void addSplitsBack(List<DeltaSplit> splits, int subtask) {
        waiting.remove(subtask);
        for (int i = splits.size() - 1; i >= 0; i--) {
            pending.addFirst(splits.get(i));
        }
        assign();
    }

    @Override
    public void addReader(int subtask) {}

    private void assign() {
        for (Iterator<Integer> readers = waiting.iterator(); readers.hasNext(); readers.remove()) {
            int subtask = readers.next();
            if (!context.registeredReaders().containsKey(subtask)) {
                continue;
            }
            if (!pending.isEmpty()) {
                context.assignSplit(pending.poll(), subtask);
            } else if (options.mode == ScanOptions.Mode.SNAPSHOT && layout != null) {
                context.signalNoMoreSplits(subtask);
            } else {
                break;
            }
        }
        hasEnough = pending.size() >= SplitFinder.ENOUGH_SPLITS;
    }

    @Override
    public Discovery snapshotState(long checkpointId) {
        return new Discovery(version, layout, new ArrayList<>(pending));
    }

    @Override
    public void close() {}
}
