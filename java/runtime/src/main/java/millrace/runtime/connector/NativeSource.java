package millrace.runtime.connector;

/** A claimed source. */
public interface NativeSource {
    /**
     * Changes the source's transformation in place. Must not fail.
     *
     * @param demand the fields that the query reads, as C++'s Demand::FromJson reads it
     * @param emitBatches whether all consumers take BatchRefs beside rows. The planner then sets
     *     the transformation's output type to an EdgeTypeInfo. Otherwise emit rows that may be
     *     kept.
     */
    void install(String demand, int batchSize, boolean emitBatches);
}
