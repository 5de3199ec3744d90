package millrace.tests.queries;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Seeded choices. */
final class Dice {
    private final Random random;

    /** Random's first draws from neighbouring seeds are alike. */
    Dice(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    int seed() {
        return random.nextInt(Integer.MAX_VALUE);
    }

    int between(int low, int high) {
        return low + random.nextInt(high - low + 1);
    }

    boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }

    String any(String... choices) {
        return any(List.of(choices));
    }

    <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** In random order, and fewer if there are not enough. */
    <T> List<T> some(List<T> choices, int fewest, int most) {
        List<T> shuffled = new ArrayList<>(choices);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, Math.min(shuffled.size(), between(fewest, most)));
    }
}
