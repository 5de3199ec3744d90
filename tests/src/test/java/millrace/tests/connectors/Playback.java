package millrace.tests.connectors;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/**
 * Holds the test sources of one job at exact rows, so that checkpoints, failures and pauses happen
 * at a known place instead of at a time. The job has to run in this JVM.
 */
public final class Playback {
    /** Names the playback that the sources of a session's next query obey. */
    public static final ConfigOption<String> ID =
            ConfigOptions.key("tests.playback").stringType().noDefaultValue();

    /** Where a reader is: it has emitted {@code emitted} of its table's {@code size} rows. */
    public record Position(String table, int emitted, int size) {}

    private static final Map<String, Playback> BY_ID = new ConcurrentHashMap<>();

    private final String id = UUID.randomUUID().toString();
    private final Map<String, Double> shareByTable = new ConcurrentHashMap<>();
    private final Map<Object, Position> heldReaders = new ConcurrentHashMap<>();
    private final List<Position> restoredReaders = new CopyOnWriteArrayList<>();
    private final AtomicBoolean failurePending = new AtomicBoolean();
    private volatile double share;
    private volatile CompletableFuture<Void> nextChange = new CompletableFuture<>();

    /** See {@link #holdAt(double)}. */
    public Playback(double share) {
        this.share = share;
        BY_ID.put(id, this);
    }

    static Playback find(String id) {
        return id == null ? new Playback(Double.POSITIVE_INFINITY) : BY_ID.get(id);
    }

    public String id() {
        return id;
    }

    /** Lets each source emit this share of its rows, then idle. At 1 the stream never ends. */
    public void holdAt(double share) {
        shareByTable.clear();
        this.share = share;
        announceChange();
    }

    /** As {@link #holdAt(double)}, for one table. */
    public void holdAt(String table, double share) {
        shareByTable.put(table, share);
        announceChange();
    }

    /** Lets every source run to its end. */
    public void release() {
        holdAt(Double.POSITIVE_INFINITY);
    }

    /** Makes one held source throw, once. */
    public void failOnce() {
        failurePending.set(true);
        announceChange();
    }

    /** The readers that have emitted all that they may. */
    public List<Position> held() {
        return heldReaders.values().stream().filter(this::holds).toList();
    }

    /** Where each reader that was given a snapshot went on from. */
    public List<Position> restored() {
        return List.copyOf(restoredReaders);
    }

    /** Take this before asking {@link #mayPass}, or a change between the two is missed. */
    CompletableFuture<Void> nextChange() {
        return nextChange;
    }

    boolean mayPass(Object reader, Position position) {
        if (!holds(position)) {
            return true;
        }
        if (failurePending.compareAndSet(true, false)) {
            throw new IllegalStateException("the test asked this source to fail");
        }
        heldReaders.put(reader, position);
        return false;
    }

    void onRestore(Position position) {
        restoredReaders.add(position);
    }

    void onClose(Object reader) {
        heldReaders.remove(reader);
    }

    private boolean holds(Position position) {
        return position.emitted()
                >= Math.ceil(shareByTable.getOrDefault(position.table(), share) * position.size());
    }

    private void announceChange() {
        CompletableFuture<Void> announced = nextChange;
        nextChange = new CompletableFuture<>();
        announced.complete(null);
    }
}
