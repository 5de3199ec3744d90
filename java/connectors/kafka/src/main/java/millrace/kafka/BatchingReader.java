package millrace.kafka;

import millrace.runtime.connector.WrappingReader;
import millrace.runtime.operator.SplitWatermarks;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;

/**
 * Takes what Flink's KafkaSourceReader has already fetched, of any partitions, and emits it as
 * batches. It never waits for more, and holds nothing when pollNext returns. So that reader's
 * offsets are right at every checkpoint.
 */
final class BatchingReader<S extends SourceSplit> extends WrappingReader<S> {
    private final RecordDecoder decoder;

    private Intake intake;

    /**
     * @param stock emits ConsumerRecords
     */
    BatchingReader(SourceReader<Object, S> stock, RecordDecoder decoder) {
        super(stock);
        this.decoder = decoder;
    }

    @Override
    public void start() {
        try {
            decoder.open();
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
        }
        stock.start();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Object> output) throws Exception {
        if (intake == null) {
            intake = new Intake(output, output);
        }
        InputStatus status;
        try {
            do {
                status = stock.pollNext(intake);
            } while (status == InputStatus.MORE_AVAILABLE && !decoder.isFull());
        } catch (FlushFailure e) {
            throw (Exception) e.getCause();
        } catch (Exception e) {
            decoder.flush(); // Flink would have emitted those records before it failed.
            throw e;
        }
        decoder.flush();
        return status;
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(stock, decoder);
    }

    /** The source's output, or a split's. Nothing overtakes the records that it has taken. */
    private final class Intake implements ReaderOutput<Object> {
        private final ReaderOutput<Object> source;
        private final SourceOutput<Object> target;
        private final SplitWatermarks split;

        Intake(ReaderOutput<Object> source, SourceOutput<Object> target) {
            this.source = source;
            this.target = target;
            split = new SplitWatermarks(target);
        }

        @Override
        public void collect(Object record) {
            collect(record, TimestampAssigner.NO_TIMESTAMP);
        }

        @Override
        public void collect(Object record, long timestamp) {
            decoder.add(record, timestamp, split);
        }

        @Override
        public SourceOutput<Object> createOutputForSplit(String splitId) {
            return new Intake(source, source.createOutputForSplit(splitId));
        }

        @Override
        public void releaseOutputForSplit(String splitId) {
            flush();
            source.releaseOutputForSplit(splitId);
        }

        @Override
        public void emitWatermark(Watermark watermark) {
            flush();
            target.emitWatermark(watermark);
        }

        @Override
        public void markIdle() {
            flush();
            target.markIdle();
        }

        @Override
        public void markActive() {
            flush();
            target.markActive();
        }

        private void flush() {
            try {
                decoder.flush();
            } catch (Exception e) {
                throw new FlushFailure(e);
            }
        }
    }

    /** Carries a checked exception through Flink's reader. */
    private static final class FlushFailure extends RuntimeException {
        FlushFailure(Exception cause) {
            super(cause);
        }
    }
}
