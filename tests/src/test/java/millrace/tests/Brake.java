package millrace.tests;

import java.util.concurrent.locks.LockSupport;
import org.apache.flink.table.functions.ScalarFunction;

/** The SQL function {@code brake}. It returns its argument, slowly while it is applied. */
public final class Brake extends ScalarFunction {
    static final String DECLARATION =
            "CREATE FUNCTION brake AS '%s'".formatted(Brake.class.getName());

    private static volatile boolean applied;

    /** Closing the result releases it. */
    static AutoCloseable apply() {
        applied = true;
        return () -> applied = false;
    }

    public Long eval(Long value) {
        if (applied) {
            LockSupport.parkNanos(200_000);
        }
        return value;
    }
}
