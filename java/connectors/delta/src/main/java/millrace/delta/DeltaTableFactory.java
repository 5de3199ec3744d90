package millrace.delta;

import java.io.IOException;
import java.time.ZoneId;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import millrace.delta.sink.DeltaSink;
import millrace.delta.sink.WriteOptions;
import millrace.delta.source.ScanOptions;
import millrace.delta.table.DeltaException;
import millrace.delta.table.DeltaTable;
import millrace.delta.table.SchemaMatch;
import millrace.delta.table.TableLocation;
import millrace.delta.table.TableVersion;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.TemporaryClassLoaderContext;

/** The connector 'delta-kernel'. Every job loads this class, with or without Kernel's jars. */
public final class DeltaTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    static final String IDENTIFIER = "delta-kernel";

    @Override
    public String factoryIdentifier() {
        return IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(DeltaOptions.PATH);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return DeltaOptions.OPTIONAL;
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        return withSessionsLoader(context, this::source);
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return withSessionsLoader(context, this::sink);
    }

    /** Hadoop and Kernel ask the thread's loader, which need not have what ADD JAR has added. */
    private static <T> T withSessionsLoader(Context context, Function<Context, T> creation) {
        try (var unused = TemporaryClassLoaderContext.of(context.getClassLoader())) {
            return creation.apply(context);
        }
    }

    private DynamicTableSource source(Context context) {
        ReadableConfig options = validatedOptions(context);
        TableLocation location = DeltaOptions.location(context.getCatalogTable());
        ScanOptions scan = DeltaOptions.scan(options, zone(context.getConfiguration()));
        RowType type = (RowType) context.getPhysicalRowDataType().getLogicalType();
        DeltaTable table = open(location, context);
        TableVersion latest = table.latest();
        // An old version may be gone by the time that its stream is restored.
        if (!scan.travels()) {
            SchemaMatch.forReading(table, latest.layout(), type);
            if (scan.mode == ScanOptions.Mode.NEW_COMMITS) {
                // Or a restart before the first checkpoint would start later, and skip commits.
                scan.version = latest.number();
            }
        }
        return new DeltaTableSource(
                location, scan, type, options.get(FactoryUtil.SOURCE_PARALLELISM));
    }

    /** An absent table is created only when the job runs. */
    private DynamicTableSink sink(Context context) {
        ReadableConfig options = validatedOptions(context);
        TableLocation location = DeltaOptions.location(context.getCatalogTable());
        WriteOptions write = DeltaOptions.write(options, context.getCatalogTable());
        DeltaTable table = open(location, context);
        Optional<String> refusal = DeltaSink.nativeRefusal(table.files(), write.draftShape(table));
        Optional<TableVersion> latest = table.findLatest();
        if (latest.isPresent()) {
            write.shapeIn(table, latest.get());
            SchemaMatch.requireAllDeclared(table, latest.get().layout(), write.type);
        }
        Integer parallelism = options.get(FactoryUtil.SINK_PARALLELISM);
        return new DeltaTableSink(location, write, parallelism, refusal.orElse(null));
    }

    private ReadableConfig validatedOptions(Context context) {
        FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
        helper.validateExcept(DeltaOptions.HADOOP_PREFIX, DeltaOptions.PROPERTY_PREFIX);
        return helper.getOptions();
    }

    private static ZoneId zone(ReadableConfig session) {
        String zone = session.get(TableConfigOptions.LOCAL_TIME_ZONE);
        return zone.equals(TableConfigOptions.LOCAL_TIME_ZONE.defaultValue())
                ? ZoneId.systemDefault()
                : ZoneId.of(zone);
    }

    private static DeltaTable open(TableLocation location, Context context) {
        try {
            return location.open(context.getClassLoader());
        } catch (IOException e) {
            throw new DeltaException("Cannot reach %s: %s", location, e).causedBy(e);
        }
    }
}
