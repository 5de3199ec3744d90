package millrace.tests.connectors;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import millrace.tests.connectors.Playback.Position;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.clock.RelativeClock;
import org.apache.flink.util.clock.SystemClock;

/**
 * Emits a table's rows from one subtask, as far as a {@link Playback} allows. Watermarks follow row
 * counts, not a clock, and are emitted again after a restore, so the same rows are always late. A
 * row's record timestamp is its index.
 */
record PlayedSource(
        String table,
        Rows rows,
        WatermarkGeneratorSupplier<RowData> watermarks,
        int rowsPerWatermark,
        String playbackId)
        implements Source<RowData, NumberSequenceSplit, Collection<NumberSequenceSplit>> {

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<RowData, NumberSequenceSplit> createReader(SourceReaderContext context) {
        return new Reader(context);
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context) {
        return positions().createEnumerator(context);
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> restoreEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context,
            Collection<NumberSequenceSplit> unassigned) {
        return positions().restoreEnumerator(context, unassigned);
    }

    @Override
    public SimpleVersionedSerializer<NumberSequenceSplit> getSplitSerializer() {
        return positions().getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Collection<NumberSequenceSplit>>
            getEnumeratorCheckpointSerializer() {
        return positions().getEnumeratorCheckpointSerializer();
    }

    /** The last position is the end of the table, so that a reader's split is never empty. */
    private NumberSequenceSource positions() {
        return new NumberSequenceSource(0, rows.size());
    }

    private final class Reader
            implements SourceReader<RowData, NumberSequenceSplit>,
                    WatermarkGeneratorSupplier.Context {
        private static final int NO_SPLIT = -1;

        private final SourceReaderContext context;
        private final Playback playback = Playback.find(playbackId);
        private CompletableFuture<Void> available = new CompletableFuture<>();
        private WatermarkGenerator<RowData> generator;
        private int next = NO_SPLIT;

        Reader(SourceReaderContext context) {
            this.context = context;
        }

        @Override
        public void start() {
            if (next == NO_SPLIT) {
                context.sendSplitRequest();
            } else {
                playback.onRestore(position());
            }
        }

        @Override
        public void addSplits(List<NumberSequenceSplit> splits) {
            next = (int) splits.get(0).from();
            available.complete(null);
        }

        @Override
        public InputStatus pollNext(ReaderOutput<RowData> output) {
            if (next == NO_SPLIT) {
                return InputStatus.NOTHING_AVAILABLE;
            }
            if (generator == null) {
                generator = watermarks.createWatermarkGenerator(this);
                for (int index = 0; index < next; index++) {
                    advanceTime(index, rows.get(index), output);
                }
            }
            available = playback.nextChange();
            if (!playback.mayPass(this, position())) {
                return InputStatus.NOTHING_AVAILABLE;
            }
            // When back pressure ends at the wrong moment, Flink waits for this.
            available = CompletableFuture.completedFuture(null);
            if (next == rows.size()) {
                return InputStatus.END_OF_INPUT;
            }
            RowData row = rows.get(next);
            output.collect(row, next);
            advanceTime(next++, row, output);
            return InputStatus.MORE_AVAILABLE;
        }

        private void advanceTime(int index, RowData row, ReaderOutput<RowData> output) {
            generator.onEvent(row, index, output);
            if ((index + 1) % rowsPerWatermark == 0) {
                generator.onPeriodicEmit(output);
            }
        }

        private Position position() {
            return new Position(table, next, rows.size());
        }

        @Override
        public List<NumberSequenceSplit> snapshotState(long checkpointId) {
            return next == NO_SPLIT
                    ? List.of()
                    : List.of(new NumberSequenceSplit("rows", next, rows.size()));
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            return available;
        }

        @Override
        public void notifyNoMoreSplits() {}

        @Override
        public void close() {
            playback.onClose(this);
        }

        @Override
        public MetricGroup getMetricGroup() {
            return context.metricGroup();
        }

        @Override
        public RelativeClock getInputActivityClock() {
            return SystemClock.getInstance();
        }
    }
}
