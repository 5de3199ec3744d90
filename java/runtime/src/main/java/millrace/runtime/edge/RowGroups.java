package millrace.runtime.edge;

import java.util.Arrays;

/** The rows of a batch, brought together by a small number that each has. For one thread. */
public final class RowGroups implements AutoCloseable {
    /** Takes a group's rows, in their order. They last only for the call. */
    public interface Taker<E extends Exception> {
        void take(int group, BatchRef rows) throws E;
    }

    private final BatchSlicer slicer = new BatchSlicer();
    private final int[] sorted = new int[BatchRef.MAX_ROWS];

    private int[] next = new int[0];

    /** Skips the groups that have no row. Requires: each row's is below {@code groups}. */
    public <E extends Exception> void forEach(
            BatchRef batch, int[] groupOfRow, int groups, Taker<E> taker) throws E {
        if (next.length <= groups) {
            next = new int[groups + 1];
        }
        Arrays.fill(next, 0, groups + 1, 0);
        for (int row = 0; row < batch.size(); row++) {
            next[groupOfRow[row] + 1]++;
        }
        for (int group = 0; group < groups; group++) {
            next[group + 1] += next[group];
        }
        for (int row = 0; row < batch.size(); row++) {
            sorted[next[groupOfRow[row]]++] = row;
        }
        for (int group = 0, first = 0; group < groups; first = next[group++]) {
            int count = next[group] - first;
            if (count > 0) {
                boolean all = count == batch.size();
                taker.take(group, all ? batch : slicer.gather(batch, sorted, first, count));
            }
        }
    }

    @Override
    public void close() {
        slicer.close();
    }
}
