package millrace.runtime.connector;

import java.util.List;
import java.util.Map;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.types.logical.RowType;

/** A place where a query's rows come from a table or go to one. */
public final class TableBoundary {
    private final Transformation<?> transformation;
    private final RowType rowType;
    private final Object table;
    private final Map<String, String> options;

    private List<Transformation<?>> parts = List.of();
    private boolean filtered;

    public TableBoundary(
            Transformation<?> transformation,
            RowType rowType,
            Object table,
            Map<String, String> options) {
        this.transformation = transformation;
        this.rowType = rowType;
        this.table = table;
        this.options = options;
    }

    public Transformation<?> transformation() {
        return transformation;
    }

    /** Of the rows that leave the source or enter the sink. */
    public RowType rowType() {
        return rowType;
    }

    /** The DynamicTableSource or DynamicTableSink, with all that the planner pushed into it. */
    public Object table() {
        return table;
    }

    /** The table's options, with its hints applied. */
    public Map<String, String> options() {
        return options;
    }

    /** All the transformations of a sink's node, each after its inputs. */
    public List<Transformation<?>> parts() {
        return parts;
    }

    public TableBoundary withParts(List<Transformation<?>> all) {
        parts = all;
        return this;
    }

    /**
     * Whether a source's rows go only to conditions that cannot fail. If so, it changes no result
     * to leave out rows that fail a pushed filter, even where Flink's source would emit them.
     */
    public boolean isFiltered() {
        return filtered;
    }

    public TableBoundary filtered(boolean isFiltered) {
        filtered = isFiltered;
        return this;
    }
}
