package millrace.runtime.connector;

/** A claimed sink. */
public interface NativeSink {
    /**
     * Changes the claimed transformation in place, so that its operator or writer takes BatchRefs
     * with all fields beside rows, and keeps neither. The planner changes its input. Must not fail.
     */
    void install();

    /** Called before that if the sink is chained to a source that swallows failures. */
    default void dropFailingRows() {}
}
