package millrace.runtime.lines;

import java.io.Closeable;
import java.io.IOException;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.fs.CloseableRegistry;

/** What the API around checkpoints has gained since Flink 1.20. */
public final class Checkpointing {
    private Checkpointing() {}

    public static boolean isUnaligned(Configuration config) {
        if (!FlinkLine.V1_20.isRunning()) {
            return CheckpointingOptions.isUnalignedCheckpointEnabled(config);
        }
        return config.get(CheckpointingOptions.ENABLE_UNALIGNED)
                && config.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL).isPresent()
                && config.get(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE)
                        == CheckpointingMode.EXACTLY_ONCE;
    }

    /** A cancellation closes the resource, until the result is closed. */
    public static Closeable closeOnCancel(CloseableRegistry cancelables, Closeable resource)
            throws IOException {
        cancelables.registerCloseable(resource);
        return () -> cancelables.unregisterCloseable(resource);
    }
}
