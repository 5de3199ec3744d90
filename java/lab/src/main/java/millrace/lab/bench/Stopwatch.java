package millrace.lab.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.ObjectName;

/** Times passes over the same rows by this thread's CPU time, once the JIT has done with them. */
final class Stopwatch {
    interface Pass {
        /** Untimed. Returns whether it has made the rows for one run only. */
        default boolean prepare() {
            return false;
        }

        void run() throws Exception;
    }

    /** C2 takes a method after 15,000 calls at the latest, if it is not busy. */
    private static final int WARM_UP_ROWS = 20_000;

    private static final int MAX_WARM_UPS = 100;
    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long TIMED_NANOS = TimeUnit.MILLISECONDS.toNanos(60);
    private static final int MIN_SLICES = 5;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private Stopwatch() {}

    /** The median over slices of about two milliseconds. */
    static double nanosPerRow(Pass pass, int rows) throws Exception {
        long once = 1;
        for (int round = 0, quiet = 0; quiet < 2 && round < MAX_WARM_UPS; round++) {
            for (int done = 0; done < WARM_UP_ROWS; done += rows) {
                pass.prepare();
                once = time(pass, 1);
            }
            quiet = awaitCompiler() ? 0 : quiet + 1;
        }
        List<Double> slices = new ArrayList<>();
        long start = THREADS.getCurrentThreadCpuTime();
        while (slices.size() < MIN_SLICES
                || THREADS.getCurrentThreadCpuTime() - start < TIMED_NANOS) {
            long repeats = pass.prepare() ? 1 : 1 + SLICE_NANOS / Math.max(once, 1000);
            slices.add((double) time(pass, repeats) / repeats / rows);
        }
        slices.sort(null);
        return slices.get(slices.size() / 2);
    }

    private static long time(Pass pass, long repeats) throws Exception {
        long start = THREADS.getCurrentThreadCpuTime();
        for (long i = 0; i < repeats; i++) {
            pass.run();
        }
        return THREADS.getCurrentThreadCpuTime() - start;
    }

    /** Returns whether it was at work. */
    private static boolean awaitCompiler() throws JMException, InterruptedException {
        boolean waited = false;
        while (compilerQueue().contains("::")) {
            Thread.sleep(10);
            waited = true;
        }
        return waited;
    }

    /** Lists the methods that are being compiled, and those that wait. */
    private static String compilerQueue() throws JMException {
        ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        return (String)
                ManagementFactory.getPlatformMBeanServer()
                        .invoke(commands, "compilerQueue", null, null);
    }
}
