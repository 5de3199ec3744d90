package millrace.lab.data;

import java.util.List;
import java.util.Random;

public final class Dice extends Random {
    public Dice(long seed) {
        super(seed);
    }

    public boolean oneIn(int n) {
        return nextInt(n) == 0;
    }

    /** Both ends are included. */
    public int between(int low, int high) {
        return low + nextInt(high - low + 1);
    }

    public <T> T pick(List<T> choices) {
        return choices.get(nextInt(choices.size()));
    }

    public long pick(long... choices) {
        return choices[nextInt(choices.length)];
    }
}
