package millrace.lab.fuzz;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/**
 * Ends steps that use too much CPU time. Flink's code cannot be interrupted, so its thread is
 * stopped. If that does not help, or the JDK no longer can, the process ends.
 */
final class Watchdog implements AutoCloseable {
    private static final long STOCK_SECONDS = 8;
    private static final long ANY_SECONDS = 40;
    private static final int HUNG = 3;

    private final Thread worker = Thread.currentThread();
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Timer timer = new Timer("watchdog", true);

    private long step;
    private boolean inStock;

    Watchdog() {
        timer.schedule(new Check(), 1000, 1000);
    }

    <T> T runStock(Callable<T> work) throws Unjudgeable {
        try {
            try {
                beginStep(true);
                return work.call();
            } finally {
                beginStep(false);
            }
        } catch (Exception | Error e) {
            throw new Unjudgeable(e);
        }
    }

    @Override
    public void close() {
        timer.cancel();
    }

    private synchronized void beginStep(boolean stock) {
        step++;
        inStock = stock;
    }

    private final class Check extends TimerTask {
        private long seenStep = -1;
        private long since;

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        public void run() {
            long now = TimeUnit.NANOSECONDS.toSeconds(threads.getThreadCpuTime(worker.getId()));
            synchronized (Watchdog.this) {
                if (step != seenStep) {
                    seenStep = step;
                    since = now;
                } else if (now - since > ANY_SECONDS) {
                    System.err.println((inStock ? "Flink" : "Millrace") + " does not return.");
                    Runtime.getRuntime().halt(HUNG);
                } else if (inStock && now - since > STOCK_SECONDS && Runtime.version().feature() < 20) {
                    worker.stop();
                }
            }
        }
    }
}
