package millrace.lab.fuzz;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/**
 * Ends steps that use too much CPU time. Flink's code cannot be interrupted, so its thread is
 * stopped. If that does not help, or the JDK no longer can, the process ends.
 */
final class Watchdog implements AutoCloseable {
    private static final long BRIEF_SECONDS = 1;
    private static final long STOCK_SECONDS = 10;
    private static final long ANY_SECONDS = 40;
    private static final int HUNG = 3;

    private final Thread worker = Thread.currentThread();
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Timer timer = new Timer("watchdog", true);

    private long step;

    /** When to stop the current step; 0 if it is not Flink's. */
    private long stockSeconds;

    Watchdog() {
        timer.schedule(new Check(), 250, 250);
    }

    @SuppressWarnings("deprecation") // JDK 17 has no threadId.
    long cpuNanos() {
        return threads.getThreadCpuTime(worker.getId());
    }

    <T> T runStock(Callable<T> work) throws Unjudgeable {
        return run(work, STOCK_SECONDS);
    }

    <T> T runBriefly(Callable<T> work) throws Unjudgeable {
        return run(work, BRIEF_SECONDS);
    }

    private <T> T run(Callable<T> work, long seconds) throws Unjudgeable {
        T result;
        try {
            try {
                beginStep(seconds);
                result = work.call();
            } finally {
                beginStep(0);
            }
        } catch (Exception | Error e) {
            Thread.interrupted();
            throw new Unjudgeable(e);
        }
        // Some functions catch even what stops them, and return NULL. The interrupt remains.
        if (Thread.interrupted()) {
            throw new Unjudgeable(new TimeoutException("It was stopped."));
        }
        return result;
    }

    @Override
    public void close() {
        timer.cancel();
    }

    private synchronized void beginStep(long seconds) {
        step++;
        stockSeconds = seconds;
    }

    private final class Check extends TimerTask {
        private long seenStep = -1;
        private double since;

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        public void run() {
            double now = cpuNanos() / 1e9;
            synchronized (Watchdog.this) {
                boolean inStock = stockSeconds > 0;
                if (step != seenStep) {
                    seenStep = step;
                    since = now;
                } else if (now - since > ANY_SECONDS) {
                    System.err.println((inStock ? "Flink" : "Millrace") + " does not return.");
                    Runtime.getRuntime().halt(HUNG);
                } else if (inStock
                        && now - since > stockSeconds
                        && Runtime.version().feature() < 20) {
                    worker.interrupt();
                    worker.stop();
                }
            }
        }
    }
}
