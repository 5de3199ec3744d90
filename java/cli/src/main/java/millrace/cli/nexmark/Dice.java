package millrace.cli.nexmark;

/** Seeded random numbers (SplitMix64). Unlike the JDK's generators, it reseeds at no cost. */
public final class Dice {
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private long state;

    /** Spreads every bit of {@code value} over the result, one to one. */
    public static long mix(long value) {
        value = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        value = (value ^ (value >>> 27)) * 0x94d049bb133111ebL;
        return value ^ (value >>> 31);
    }

    void seed(long seed) {
        state = mix(seed);
    }

    /** Uniform in [0, bound). */
    int below(int bound) {
        return (int) (((next() >>> 32) * bound) >>> 32);
    }

    /** Uniform in [low, high]. */
    int between(int low, int high) {
        return low + below(high - low + 1);
    }

    private long next() {
        state += GOLDEN_GAMMA;
        return mix(state);
    }
}
