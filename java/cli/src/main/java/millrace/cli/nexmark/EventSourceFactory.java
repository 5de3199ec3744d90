package millrace.cli.nexmark;

import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.util.function.SerializableSupplier;

/**
 * The connector {@code nexmark}: {@link EventSource} as a table. It has Nexmark's events, or with
 * the option {@code keys} those of {@link KeyedRows}, or with {@code orders} {@link Orders}.
 */
public final class EventSourceFactory implements DynamicTableSourceFactory {
    private static final ConfigOption<Long> EVENTS =
            ConfigOptions.key("events").longType().noDefaultValue();
    private static final ConfigOption<Boolean> STAYS_OPEN =
            ConfigOptions.key("stays-open").booleanType().defaultValue(false);
    private static final ConfigOption<String> KEYS =
            ConfigOptions.key("keys").stringType().noDefaultValue();
    private static final ConfigOption<String> ORDERS =
            ConfigOptions.key("orders").stringType().noDefaultValue();

    @Override
    public String factoryIdentifier() {
        return "nexmark";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(EVENTS);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of(STAYS_OPEN, KEYS, ORDERS);
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
        helper.validate();
        String keys = helper.getOptions().get(KEYS);
        String orders = helper.getOptions().get(ORDERS);
        boolean areUpserts = "upserts".equals(orders);
        SerializableSupplier<Generator> generators = EventGenerator::new;
        if (keys != null) {
            generators = () -> new KeyedRows(keys.equals("skewed"));
        } else if (orders != null) {
            generators = () -> new Orders(areUpserts);
        }
        return new Events(
                generators,
                areUpserts,
                helper.getOptions().get(EVENTS),
                helper.getOptions().get(STAYS_OPEN));
    }

    private record Events(
            SerializableSupplier<Generator> generators,
            boolean areUpserts,
            long count,
            boolean staysOpen)
            implements ScanTableSource {
        @Override
        public ChangelogMode getChangelogMode() {
            return areUpserts ? ChangelogMode.upsert() : ChangelogMode.insertOnly();
        }

        @Override
        public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
            return SourceProvider.of(new EventSource(generators, count, staysOpen));
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "Nexmark events";
        }
    }
}
