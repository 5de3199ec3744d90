package millrace.delta.table;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.flink.table.types.logical.RowType;

/** A table's log, as Kernel shows it. What Kernel refuses, it throws unchecked, with the cause. */
public interface DeltaTable {
    String path();

    DataFiles files();

    /** Empty if there is no table. */
    Optional<TableVersion> findLatest();

    default TableVersion latest() {
        return findLatest()
                .orElseThrow(() -> new DeltaException("There is no Delta table at %s.", path()));
    }

    TableVersion at(long version);

    /** The last version that was committed by then. */
    TableVersion asOf(long epochMillis);

    /** Does nothing if somebody else has created it. */
    void create(RowType type, List<String> partitionColumns, Map<String, String> properties);

    /** About the layout that {@link #create} would give. */
    TableLayout draft(RowType type, List<String> partitionColumns);

    /** Whether the log has that commit and none after it. It only lists the log. */
    boolean endsAt(long version) throws IOException;

    /**
     * Hands over the commits of these versions in order, until {@code visitor} answers false.
     * Throws if one is missing from the log.
     */
    void readCommits(long first, long last, Predicate<Commit> visitor) throws IOException;

    /** The columns of a table with that layout. */
    List<Column> columns(TableLayout layout);
}
