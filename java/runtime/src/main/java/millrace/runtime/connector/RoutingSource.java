package millrace.runtime.connector;

import millrace.runtime.operator.SourceSpec;

/** A claimed source whose reader emits through a SourceOutlet, and so suits any consumers. */
public interface RoutingSource {
    /** Changes the source's transformation in place. Must not fail. */
    void install(SourceSpec spec);
}
