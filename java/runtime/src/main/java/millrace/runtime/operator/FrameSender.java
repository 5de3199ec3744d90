package millrace.runtime.operator;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchSplitter;

/**
 * Sends batches over one network edge. Each exchange divides a batch by its number of channels, and
 * a frame costs as much as dozens of rows. So an edge that sends many thin frames gathers its rows
 * for a short while. Flink's own buffers hold rows ten times as long.
 */
final class FrameSender implements AutoCloseable {
    private static final long LONGEST_HOLD_MILLIS = 10;

    /** So many frames in one period of holding cost too little to be worth a delay. */
    private static final int FREE_FRAMES = 16;

    private final BatchSplitter splitter;
    private final int channels;
    private final int thinBelow;
    private final long holdNanos;
    private final Consumer<BatchRef> network;

    private boolean holdsRows;
    private long periodStart = System.nanoTime();
    private int framesInPeriod;

    /** With no {@code holdMillis}, each batch leaves at once. */
    FrameSender(
            BatchSplitter splitter,
            int channels,
            int batchSize,
            long holdMillis,
            Consumer<BatchRef> network) {
        this.splitter = splitter;
        this.channels = channels;
        this.network = network;
        thinBelow = holdMillis == 0 ? 0 : channels * batchSize / 4;
        holdNanos = TimeUnit.MILLISECONDS.toNanos(holdMillis);
    }

    /** For an edge with this timeout of Flink's buffers, which is negative if there is none. */
    static long holdMillis(long bufferTimeout) {
        return bufferTimeout < 0
                ? LONGEST_HOLD_MILLIS
                : Math.min(LONGEST_HOLD_MILLIS, bufferTimeout / 10);
    }

    boolean holdsRows() {
        return holdsRows;
    }

    void send(BatchRef batch) {
        boolean isThin = batch.size() < thinBelow && !splitter.sendsSingly();
        if (!holdsRows && !(isThin && isBusy(batch))) {
            splitter.split(batch, network);
            return;
        }
        holdsRows = true;
        if (splitter.hold(batch)) {
            release();
        }
    }

    private boolean isBusy(BatchRef batch) {
        long now = System.nanoTime();
        if (now - periodStart >= holdNanos) {
            periodStart = now;
            framesInPeriod = 0;
        }
        framesInPeriod += Math.min(channels, batch.size());
        return framesInPeriod > FREE_FRAMES;
    }

    /** Sends what it holds. */
    void release() {
        if (holdsRows) {
            holdsRows = false;
            splitter.release(network);
        }
    }

    @Override
    public void close() {
        holdsRows = false;
        splitter.close();
    }
}
