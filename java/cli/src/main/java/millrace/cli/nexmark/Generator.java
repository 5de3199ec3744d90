package millrace.cli.nexmark;

import java.util.concurrent.CompletableFuture;
import org.apache.flink.table.data.RowData;

/**
 * The rows of one reader of an {@link EventSource}, or of one of the {@link EventFiles}. A row
 * depends on its number alone.
 */
public interface Generator {
    CompletableFuture<Void> AT_ONCE = CompletableFuture.completedFuture(null);

    RowData event(long number);

    /** Completes when the reader may go on from this row. */
    default CompletableFuture<Void> admit(long number) {
        return AT_ONCE;
    }
}
