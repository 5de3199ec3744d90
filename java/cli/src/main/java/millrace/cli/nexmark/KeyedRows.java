package millrace.cli.nexmark;

import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;

/**
 * The input of the large-state benchmark: (fresh, k, v, payload). Every other row has a key that is
 * new, so the state grows alike under any skew. The rest have the key of an earlier row.
 */
public final class KeyedRows implements Generator {
    /** About what a row takes in either engine's state, before compression. */
    public static final int STORED_BYTES = 256;

    private static final int PAYLOAD_BYTES = 200;
    private static final TextPool LETTERS = new TextPool(List.of(randomLetters(1 << 20)));

    private final boolean skewed;
    private final Milestones milestones = Milestones.current();
    private final Dice dice = new Dice();

    /** With skew, the chance of the n-th key falls as 1/n. */
    KeyedRows(boolean skewed) {
        this.skewed = skewed;
    }

    @Override
    public RowData event(long number) {
        dice.seed(number);
        boolean fresh = number % 2 == 0;
        long key = Dice.mix(fresh ? number / 2 : earlierKey((int) (number / 2) + 1));
        return GenericRowData.of(fresh, key, number, LETTERS.anySlice(dice, PAYLOAD_BYTES));
    }

    @Override
    public CompletableFuture<Void> admit(long number) {
        return milestones.reach(number);
    }

    private long earlierKey(int keys) {
        if (!skewed) {
            return dice.below(keys);
        }
        return (long) StrictMath.pow(keys, dice.below(1 << 30) / (double) (1 << 30)) - 1;
    }

    private static String randomLetters(int count) {
        int[] letters = new Random(1).ints(count, 'a', 'z' + 1).toArray();
        return new String(letters, 0, count);
    }
}
