package millrace.runtime.edge;

import java.io.IOException;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.ExceptionUtils;

/** For code that drops failing rows: see {@code NativeConnector.swallowsFailures}. */
public final class RowFailures {
    private RowFailures() {}

    /** A deletion comes from a tombstone, which Flink emits without calling the format. */
    public static boolean mayDrop(RowData row, Throwable failure) {
        return row.getRowKind() != RowKind.DELETE
                && ExceptionUtils.findThrowable(failure, RowFailures::isOfSurroundings).isEmpty();
    }

    /** Flink swallows these too, and so loses sound rows while a system is down. */
    private static boolean isOfSurroundings(Throwable cause) {
        return cause instanceof IOException
                || cause instanceof InterruptedException
                || cause instanceof CancelTaskException
                || cause instanceof OutOfMemoryError;
    }
}
