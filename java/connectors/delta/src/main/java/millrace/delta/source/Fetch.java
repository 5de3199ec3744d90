package millrace.delta.source;

import java.util.List;
import java.util.Set;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;

/**
 * What the fetcher's thread hands to the task's: rows, one batch, or the end of a split. It is also
 * its own record, which stands for the element that it has reached.
 */
final class Fetch implements RecordsWithSplitIds<Fetch> {
    private final String splitId;
    private final List<?> elements;
    private final long endPosition;
    private final Runnable release;

    private boolean started;
    private int taken;

    /** Each element but the first is one row. */
    Fetch(String splitId, List<?> elements, long endPosition, Runnable release) {
        this.splitId = splitId;
        this.elements = elements;
        this.endPosition = endPosition;
        this.release = release;
    }

    static Fetch endOf(String splitId) {
        return new Fetch(splitId, List.of(), 0, () -> {});
    }

    Object element() {
        return elements.get(taken - 1);
    }

    /** The split's position after the element. */
    long position() {
        return endPosition - (elements.size() - taken);
    }

    @Override
    public String nextSplit() {
        boolean hasRecords = !started && !elements.isEmpty();
        started = true;
        return hasRecords ? splitId : null;
    }

    @Override
    public Fetch nextRecordFromSplit() {
        if (taken == elements.size()) {
            return null;
        }
        taken++;
        return this;
    }

    @Override
    public Set<String> finishedSplits() {
        return elements.isEmpty() ? Set.of(splitId) : Set.of();
    }

    @Override
    public void recycle() {
        release.run();
    }
}
