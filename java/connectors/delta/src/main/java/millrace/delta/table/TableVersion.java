package millrace.delta.table;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** A snapshot of a table. */
public interface TableVersion {
    long number();

    TableLayout layout();

    void forEachFile(boolean withStatistics, Consumer<DataFile> visitor) throws IOException;

    /** Throws if the table has a feature that our writes, or our removals of files, would break. */
    void requireWritable(boolean removesFiles);

    /** For how many leading leaves the table wants statistics; -1 for all. */
    int indexedColumns();

    /** Whether that writer has committed that transaction, or a later one. */
    boolean hasCommitted(String writer, long transaction);

    /**
     * Makes the next version. Mere additions are also put behind other writers' commits, unless
     * those change the table's metadata.
     *
     * @param exclusive whether the change holds only for this very version
     * @return false if another commit was in the way, and nothing was committed
     */
    boolean commit(
            String writer,
            long transaction,
            List<DataFile> added,
            List<DataFile> removed,
            boolean exclusive);
}
