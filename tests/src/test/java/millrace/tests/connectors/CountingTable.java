package millrace.tests.connectors;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsLookupCustomShuffle;
import org.apache.flink.table.connector.source.lookup.AsyncLookupFunctionProvider;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.connector.source.lookup.PartialCachingLookupProvider;
import org.apache.flink.table.connector.source.lookup.cache.DefaultLookupCache;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.functions.AsyncLookupFunction;
import org.apache.flink.table.functions.LookupFunction;

/**
 * The 'counting' connector: a lookup table of (INT key, INT call) that changes with each call of a
 * subtask. The calls find one row, two rows and none in turn.
 */
public final class CountingTable implements DynamicTableSourceFactory {
    /** How the table is asked. */
    public enum Mode {
        PLAIN,
        CACHED,
        ASYNC
    }

    private static final ConfigOption<Mode> MODE =
            ConfigOptions.key("mode").enumType(Mode.class).defaultValue(Mode.PLAIN);

    @Override
    public String factoryIdentifier() {
        return "counting";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of(MODE);
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
        helper.validate();
        return new Table(helper.getOptions().get(MODE));
    }

    private record Table(Mode mode) implements LookupTableSource, SupportsLookupCustomShuffle {
        @Override
        public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
            return switch (mode) {
                case PLAIN -> LookupFunctionProvider.of(new Lookup());
                case CACHED ->
                        PartialCachingLookupProvider.of(
                                new Lookup(),
                                DefaultLookupCache.newBuilder().maximumSize(1000).build());
                case ASYNC -> AsyncLookupFunctionProvider.of(new AsyncLookup());
            };
        }

        @Override
        public Optional<InputDataPartitioner> getPartitioner() {
            return Optional.of(
                    (key, subtasks) ->
                            key.isNullAt(0) ? 0 : Math.floorMod(key.getInt(0), subtasks));
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "counting";
        }
    }

    /** Public, because generated code calls it. */
    public static final class Lookup extends LookupFunction {
        private int calls;

        @Override
        public List<RowData> lookup(RowData key) {
            Integer value = key.isNullAt(0) ? null : key.getInt(0);
            return IntStream.range(0, ++calls % 3)
                    .<RowData>mapToObj(i -> GenericRowData.of(value, 10 * calls + i))
                    .toList();
        }
    }

    /** The same, with answers that are ready at once. */
    public static final class AsyncLookup extends AsyncLookupFunction {
        private final Lookup lookup = new Lookup();

        @Override
        public CompletableFuture<Collection<RowData>> asyncLookup(RowData key) {
            return CompletableFuture.completedFuture(lookup.lookup(key));
        }
    }
}
