package millrace.delta;

import java.util.ArrayList;
import java.util.List;
import millrace.delta.source.DeltaSource;
import millrace.delta.source.PushedFilters;
import millrace.delta.source.ScanOptions;
import millrace.delta.table.Condition;
import millrace.delta.table.TableLocation;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * A Delta table to Flink's planner. It takes no watermark: Flink drops that of a split which ends
 * between two of its periods, as the files of a stream do.
 */
final class DeltaTableSource
        implements ScanTableSource, SupportsProjectionPushDown, SupportsFilterPushDown {
    private final TableLocation location;
    private final ScanOptions options;
    private final Integer parallelism;

    private RowType type;
    private Condition condition = Condition.ALWAYS;

    DeltaTableSource(
            TableLocation location, ScanOptions options, RowType type, Integer parallelism) {
        this.location = location;
        this.options = options;
        this.type = type;
        this.parallelism = parallelism;
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return ChangelogMode.insertOnly();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        return SourceProvider.of(new DeltaSource(location, options, type, condition), parallelism);
    }

    @Override
    public boolean supportsNestedProjection() {
        return false;
    }

    @Override
    public void applyProjection(int[][] fields, DataType producedType) {
        type = (RowType) producedType.getLogicalType();
    }

    /** They only skip files and row groups, so all of them stay in the query. */
    @Override
    public Result applyFilters(List<ResolvedExpression> filters) {
        List<ResolvedExpression> used = new ArrayList<>();
        List<Condition> parts = new ArrayList<>(List.of(condition));
        for (ResolvedExpression filter : filters) {
            Condition part = PushedFilters.condition(filter);
            if (!part.isAlways()) {
                used.add(filter);
                parts.add(part);
            }
        }
        condition = Condition.all(parts);
        return Result.of(used, filters);
    }

    @Override
    public DynamicTableSource copy() {
        DeltaTableSource copy = new DeltaTableSource(location, options, type, parallelism);
        copy.condition = condition;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return DeltaTableFactory.IDENTIFIER;
    }
}
