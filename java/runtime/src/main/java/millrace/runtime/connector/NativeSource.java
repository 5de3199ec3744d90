package millrace.runtime.connector;

import millrace.runtime.operator.SourceSpec;

/** A claimed source. */
public interface NativeSource {
    /**
     * Changes the source's transformation in place, so that its reader emits through a
     * SourceOutlet. Must not fail.
     */
    void install(SourceSpec spec);
}
