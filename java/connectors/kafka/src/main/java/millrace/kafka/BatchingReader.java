package millrace.kafka;

import millrace.runtime.connector.Intake;
import millrace.runtime.connector.WrappingReader;
import millrace.runtime.operator.SplitWatermarks;
import org.apache.flink.api.connector.source.ReaderOutput;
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
            intake = new Intake(output, new ToDecoder());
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

    private final class ToDecoder implements Intake.Holder {
        @Override
        public void add(Object record, long timestamp, SplitWatermarks split) {
            decoder.add(record, timestamp, split);
        }

        @Override
        public void flush() {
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
