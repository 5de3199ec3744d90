package millrace.runtime.connector;

import millrace.runtime.operator.SourceSpec;

/** A claimed source. */
public interface NativeSource {
    /**
     * Changes the source's transformation in place, so that its reader emits through a
     * SourceOutlet. Must not fail.
     */
    void install(SourceSpec spec);

    /** Whether the connector emits a pushed watermark behind each row, whatever Flink is told. */
    default boolean emitsWatermarksOnEvent() {
        return false;
    }
}
