package millrace.delta.source;

import java.util.List;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import millrace.columnar.DecodedBatch;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;

/**
 * What the fetcher's thread hands to the task's: rows, batches, or the end of a split. It is also
 * its own record, which stands for the element that it has reached.
 */
final class Fetch implements RecordsWithSplitIds<Fetch> {
    private final String splitId;
    private final List<?> elements;
    private final IntToLongFunction positionAfter;
    private final Runnable release;

    private boolean started;
    private int taken;

    private Fetch(
            String splitId, List<?> elements, IntToLongFunction positionAfter, Runnable release) {
        this.splitId = splitId;
        this.elements = elements;
        this.positionAfter = positionAfter;
        this.release = release;
    }

    static Fetch ofRows(String splitId, List<?> rows, long endPosition) {
        return new Fetch(splitId, rows, index -> endPosition - rows.size() + index + 1, () -> {});
    }

    static Fetch ofBatches(String splitId, List<DecodedBatch> group) {
        return new Fetch(
                splitId,
                group.stream().map(DecodedBatch::rows).collect(Collectors.toList()),
                index -> group.get(index).progress(),
                () -> group.forEach(DecodedBatch::close));
    }

    static Fetch endOf(String splitId) {
        return ofRows(splitId, List.of(), 0);
    }

    Object element() {
        return elements.get(taken - 1);
    }

    /** The split's position after the element. */
    long position() {
        return positionAfter.applyAsLong(taken - 1);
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
