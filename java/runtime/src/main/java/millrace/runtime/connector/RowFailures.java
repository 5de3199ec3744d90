package millrace.runtime.connector;

import java.io.IOException;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.util.ExceptionUtils;

/** For code that drops failing rows: see {@link NativeConnector#swallowsFailures}. */
public final class RowFailures {
    private RowFailures() {}

    /** Flink swallows the others too, and so loses sound rows while a system is down. */
    public static boolean isFaultOfRow(Throwable failure) {
        return ExceptionUtils.findThrowable(failure, RowFailures::isOfSurroundings).isEmpty();
    }

    private static boolean isOfSurroundings(Throwable cause) {
        return cause instanceof IOException
                || cause instanceof InterruptedException
                || cause instanceof CancelTaskException
                || cause instanceof OutOfMemoryError;
    }
}
