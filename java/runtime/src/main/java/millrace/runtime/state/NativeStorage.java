package millrace.runtime.state;

import java.io.IOException;

/** The calls of native/jni/storage_jni.cc. The caller has loaded the library. */
final class NativeStorage {

    private NativeStorage() {}

    static native long newBudget(long limit);

    static native long used(long budget);

    static native long peak(long budget);

    static native void freeBudget(long budget);

    static native void chargeThisThreadTo(long budget);

    /** A store with no tier calls {@link StateStorage#openSpillTier} when it first has to spill. */
    static native void setBudget(long store, long budget, StateStorage storage);

    static native void useTier(long store, long tier) throws IOException;

    /** Afterwards the store's tier holds all of its state. */
    static native void writeBack(long store) throws IOException;

    /** Lets the store give up memory, if the budget is short. */
    static native void endBatch(long store) throws IOException;

    /** Fills in the lookups, the misses and the spilled bytes. */
    static native void readStatistics(long store, long[] to);

    /** Returns a snapshot for {@link NativeSnapshots}. */
    static native long snapshotOfTier(
            long tier, int firstKeyGroup, int lastKeyGroup, int maxParallelism) throws IOException;
}
