package millrace.runtime.operator;

import millrace.runtime.PrivateField;
import org.apache.flink.api.common.eventtime.NoWatermarksGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks;

/** The watermark generator that Flink keeps for one split, and where it emits. */
public final class SplitWatermarks {
    private static final PrivateField GENERATOR =
            new PrivateField(SourceOutputWithWatermarks.class, "watermarkGenerator");

    final WatermarkGenerator<Object> generator;
    final WatermarkOutput output;

    /**
     * @param split what Flink's createOutputForSplit gave; in batch execution it has no generator
     */
    @SuppressWarnings("unchecked")
    public SplitWatermarks(SourceOutput<?> split) {
        output = split;
        generator =
                split instanceof SourceOutputWithWatermarks
                        ? (WatermarkGenerator<Object>) GENERATOR.get(split)
                        : new NoWatermarksGenerator<>();
    }
}
