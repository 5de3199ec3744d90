package millrace.runtime.connector;

import millrace.runtime.operator.SplitWatermarks;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;

/**
 * A source's output, or a split's, as a connector's own reader sees it. Records go to a {@link
 * Holder}, and nothing overtakes those that it holds.
 */
public final class Intake implements ReaderOutput<Object> {
    /** Takes the records of all splits. */
    public interface Holder {
        void add(Object record, long timestamp, SplitWatermarks split);

        void flush();
    }

    private final ReaderOutput<Object> source;
    private final SourceOutput<Object> target;
    private final Holder holder;
    private final SplitWatermarks split;

    public Intake(ReaderOutput<Object> source, Holder holder) {
        this(source, source, holder);
    }

    private Intake(ReaderOutput<Object> source, SourceOutput<Object> target, Holder holder) {
        this.source = source;
        this.target = target;
        this.holder = holder;
        split = new SplitWatermarks(target);
    }

    @Override
    public void collect(Object record) {
        collect(record, TimestampAssigner.NO_TIMESTAMP);
    }

    @Override
    public void collect(Object record, long timestamp) {
        holder.add(record, timestamp, split);
    }

    @Override
    public SourceOutput<Object> createOutputForSplit(String splitId) {
        return new Intake(source, source.createOutputForSplit(splitId), holder);
    }

    @Override
    public void releaseOutputForSplit(String splitId) {
        holder.flush();
        source.releaseOutputForSplit(splitId);
    }

    @Override
    public void emitWatermark(Watermark watermark) {
        holder.flush();
        target.emitWatermark(watermark);
    }

    @Override
    public void markIdle() {
        holder.flush();
        target.markIdle();
    }

    @Override
    public void markActive() {
        holder.flush();
        target.markActive();
    }
}
