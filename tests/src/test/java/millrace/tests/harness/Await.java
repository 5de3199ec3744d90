package millrace.tests.harness;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Waits for a condition. The limit only ends a test that hangs: no test measures time. */
public final class Await {
    private static final Duration LIMIT = Duration.ofSeconds(Long.getLong("tests.patience", 300));
    private static final long LONGEST_PAUSE_MILLIS = 200;

    private Await() {}

    public static void until(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (waited.compareTo(LIMIT) > 0) {
                throw new AssertionError("gave up waiting for " + what);
            }
            Thread.sleep(Math.min(LONGEST_PAUSE_MILLIS, 2 + waited.toMillis() / 10));
        }
    }

    public static <T> T result(Future<T> future) throws Exception {
        return future.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
    }
}
