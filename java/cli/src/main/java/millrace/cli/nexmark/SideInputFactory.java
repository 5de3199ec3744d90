package millrace.cli.nexmark;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;

/** The connector {@code nexmark-side-input}: a static table of ids and labels, looked up by id. */
public final class SideInputFactory implements DynamicTableSourceFactory {
    private static final int ROWS = 10_000;

    @Override
    public String factoryIdentifier() {
        return "nexmark-side-input";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        return new SideInput();
    }

    private static final class SideInput implements LookupTableSource {
        @Override
        public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
            return LookupFunctionProvider.of(new ById());
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "Nexmark side input";
        }
    }

    /** Public, since Flink's generated code calls it. */
    public static final class ById extends LookupFunction {
        private transient List<RowData> rows;

        @Override
        public void open(FunctionContext context) {
            rows = LongStream.range(0, ROWS).mapToObj(ById::row).toList();
        }

        @Override
        public Collection<RowData> lookup(RowData key) {
            long id = key.isNullAt(0) ? -1 : key.getLong(0);
            return id >= 0 && id < ROWS ? List.of(rows.get((int) id)) : List.of();
        }

        private static RowData row(long id) {
            return GenericRowData.of(id, StringData.fromString(Long.toString(id)));
        }
    }
}
