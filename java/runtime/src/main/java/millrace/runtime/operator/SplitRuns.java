package millrace.runtime.operator;

import java.util.Arrays;

/** Says which split each of a sequence of rows or messages is from, a run at a time. */
public final class SplitRuns {
    private SplitWatermarks[] splits = new SplitWatermarks[8];
    private int[] ends = new int[8];
    private int count;

    /** What follows the last run, up to {@code end}, is from this split. It may be nothing. */
    public void extend(SplitWatermarks split, int end) {
        if (count > 0 && splits[count - 1] == split) {
            ends[count - 1] = end;
        } else if (end > start(count)) {
            if (count == ends.length) {
                splits = Arrays.copyOf(splits, 2 * count);
                ends = Arrays.copyOf(ends, 2 * count);
            }
            splits[count] = split;
            ends[count++] = end;
        }
    }

    public int count() {
        return count;
    }

    public SplitWatermarks split(int run) {
        return splits[run];
    }

    public int start(int run) {
        return run == 0 ? 0 : ends[run - 1];
    }

    public int end(int run) {
        return ends[run];
    }

    public void clear() {
        count = 0;
    }
}
