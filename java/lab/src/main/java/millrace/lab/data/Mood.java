package millrace.lab.data;

/** What a batch holds. Kernels take short paths for whole batches, so each is of one mood. */
public enum Mood {
    /** What real tables hold: no NULLs, ASCII, and moderate values. */
    ORDINARY,
    BOUNDARIES,
    BOUNDARIES_AND_NULLS
}
