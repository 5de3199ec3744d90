package millrace.runtime.operator;

import java.util.concurrent.TimeUnit;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;

/**
 * Gathers the rows that reach a native operator into batches, keeping their order across inputs.
 * Rows do not wait for a batch to fill: one that follows a pause goes on at once, and others within
 * about a millisecond. In a stream of over a hundred rows per millisecond the last rows of a burst
 * wait up to ten.
 */
final class RowBuffer implements AutoCloseable {
    interface Receiver {
        void accept(int input, BatchRef batch) throws Exception;
    }

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** A timer wakes another thread, which costs as much as a hundred rows do. */
    private static final long BUSY_TIMER_MILLIS = 10;

    private static final long BUSY_ROWS_PER_MILLI = 100;
    private static final long REPLY_MILLIS = 250;

    /** Reading the clock costs as much as converting a row. */
    private static final int ROWS_PER_SAMPLE = 64;

    private final OperatorSpec spec;
    private final ProcessingTimeService clock;
    private final FlushTimer timer;
    private final Receiver receiver;
    private final WorkMetrics work;

    /** Made for an input's first row, as most inputs only ever get batches. */
    private final BatchBuilder[] builders;

    private BatchBuilder pending;
    private int pendingInput;
    private long lastFlushNanos = System.nanoTime() - PAUSE_NANOS;
    private boolean failed;
    private long timerMillis = 1;
    private long rowsSinceTimer;

    RowBuffer(OperatorSpec spec, ProcessingTimeService clock, Receiver receiver, WorkMetrics work) {
        this.work = work;
        this.spec = spec;
        this.clock = clock;
        this.receiver = receiver;
        timer = new FlushTimer(clock, this::flush);
        builders = new BatchBuilder[spec.inputs.size()];
    }

    void add(int input, StreamRecord<?> record) throws Exception {
        if (pending == null || input != pendingInput) {
            startBatch(input, record);
            return;
        }
        if (pending.size() % ROWS_PER_SAMPLE == ROWS_PER_SAMPLE / 2) {
            long start = System.nanoTime();
            pending.add(record);
            work.rowEdgeInNanos.inc(ROWS_PER_SAMPLE * (System.nanoTime() - start));
        } else {
            pending.add(record);
        }
        if (pending.isFull()) {
            flush();
        }
    }

    private void startBatch(int input, StreamRecord<?> record) throws Exception {
        flush();
        if (builders[input] == null) {
            OperatorSpec.Input of = spec.inputs.get(input);
            builders[input] = new BatchBuilder(of.type, of.demand, spec.batchSize);
        }
        builders[input].add(record);
        pending = builders[input];
        pendingInput = input;
        if (pending.isFull() || System.nanoTime() - lastFlushNanos >= PAUSE_NANOS) {
            flush();
        } else if (!timer.isSet()) {
            setTimer();
        }
    }

    private void setTimer() {
        timerMillis = rowsSinceTimer >= BUSY_ROWS_PER_MILLI * timerMillis ? BUSY_TIMER_MILLIS : 1;
        rowsSinceTimer = 0;
        timer.set(timerMillis);
    }

    void flush() throws Exception {
        BatchBuilder rows = pending;
        if (rows == null) {
            return;
        }
        pending = null;
        work.rowEdgeIn.inc(rows.size());
        // Rows that were passed on alone say nothing of how busy the stream is.
        rowsSinceTimer += rows.size() - 1;
        try {
            receiver.accept(pendingInput, rows.build());
        } catch (Exception e) {
            if (!failed) {
                failed = true;
                failTaskLater(e);
                awaitCoordinatorReplies();
            }
            throw e;
        } finally {
            rows.clear();
        }
        lastFlushNanos = System.nanoTime();
    }

    /** The caller may swallow the failure, but the operator can take no more rows. */
    private void failTaskLater(Exception failure) {
        clock.registerTimer(
                clock.getCurrentProcessingTime(),
                time -> {
                    throw failure;
                });
    }

    /**
     * A row fails later here than on Flink, so its source may have asked for another split since.
     * If the reply found the task failed, Flink would report that lost event as the job's failure
     * and hide the cause.
     */
    private static void awaitCoordinatorReplies() {
        try {
            Thread.sleep(REPLY_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        pending = null;
        for (BatchBuilder builder : builders) {
            if (builder != null) {
                builder.close();
            }
        }
    }
}
