package millrace.runtime.connector;

import java.util.function.Consumer;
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

    /** False if the connector's own reader is likely to make most rows, which must be converted. */
    default boolean savesWork() {
        return true;
    }

    /** Whether the connector's own reader gives one row object over and over, as a view does. */
    default boolean reusesRows() {
        return false;
    }

    /** A source that reuses its rows, and otherwise has the defaults. */
    static NativeSource reusingRows(Consumer<SourceSpec> installation) {
        return new NativeSource() {
            @Override
            public void install(SourceSpec spec) {
                installation.accept(spec);
            }

            @Override
            public boolean reusesRows() {
                return true;
            }
        };
    }
}
