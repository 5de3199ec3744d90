package millrace.tests.formats;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.format.ProjectableDecodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.table.runtime.connector.sink.SinkRuntimeProviderContext;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.UserCodeClassLoader;

/** One of Flink's formats for a table, set up as a connector would. */
public final class StockFormat {
    private static final ClassLoader LOADER = StockFormat.class.getClassLoader();

    private final String name;
    private final RowType rowType;
    private final Map<String, String> options = new HashMap<>();

    private List<String> metadata = List.of();
    private int[][] projection;

    /**
     * @param columns such as "a INT, b ARRAY&lt;STRING&gt;"
     */
    public StockFormat(String name, String columns) {
        this.name = name;
        rowType = (RowType) LogicalTypeParser.parse("ROW<" + columns + "> NOT NULL", LOADER);
    }

    /** The key has no prefix. */
    public StockFormat option(String key, Object value) {
        options.put(key, value.toString());
        return this;
    }

    /** The format's metadata columns, which follow the others in a decoded row. */
    public StockFormat metadata(String... keys) {
        metadata = List.of(keys);
        return this;
    }

    /** Pushes a projection into the decoder: a path of positions for each field. */
    public StockFormat project(int[]... paths) {
        projection = paths;
        return this;
    }

    public RowType rowType() {
        return rowType;
    }

    public Map<String, String> tableOptions() {
        Map<String, String> table = new HashMap<>(Map.of("format", name));
        options.forEach((key, value) -> table.put(name + "." + key, value));
        return table;
    }

    /** Not yet open. */
    public DeserializationSchema<RowData> decoder() {
        DecodingFormat<DeserializationSchema<RowData>> format =
                FactoryUtil.discoverFactory(LOADER, DeserializationFormatFactory.class, name)
                        .createDecodingFormat(table(), Configuration.fromMap(options));
        if (!metadata.isEmpty()) {
            format.applyReadableMetadata(metadata);
        }
        return projection == null
                ? format.createRuntimeDecoder(ScanRuntimeProviderContext.INSTANCE, dataType())
                : ((ProjectableDecodingFormat<DeserializationSchema<RowData>>) format)
                        .createRuntimeDecoder(
                                ScanRuntimeProviderContext.INSTANCE, dataType(), projection);
    }

    /** Not yet open. */
    public SerializationSchema<RowData> encoder() {
        return FactoryUtil.discoverFactory(LOADER, SerializationFormatFactory.class, name)
                .createEncodingFormat(table(), Configuration.fromMap(options))
                .createRuntimeEncoder(new SinkRuntimeProviderContext(false), dataType());
    }

    public DeserializationSchema<RowData> openDecoder() throws Exception {
        DeserializationSchema<RowData> decoder = decoder();
        decoder.open(new Context());
        return decoder;
    }

    public SerializationSchema<RowData> openEncoder() throws Exception {
        SerializationSchema<RowData> encoder = encoder();
        encoder.open(new Context());
        return encoder;
    }

    @Override
    public String toString() {
        return tableOptions() + " of " + rowType.asSummaryString();
    }

    private DataType dataType() {
        return TypeConversions.fromLogicalToDataType(rowType);
    }

    private DynamicTableFactory.Context table() {
        ResolvedSchema schema =
                ResolvedSchema.physical(rowType.getFieldNames(), dataType().getChildren());
        CatalogTable table =
                CatalogTable.newBuilder()
                        .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
                        .options(tableOptions())
                        .build();
        return new FactoryUtil.DefaultDynamicTableContext(
                ObjectIdentifier.of("catalog", "database", "table"),
                new ResolvedCatalogTable(table, schema),
                Map.of(),
                new Configuration(),
                LOADER,
                false);
    }

    private static final class Context
            implements DeserializationSchema.InitializationContext,
                    SerializationSchema.InitializationContext {
        @Override
        public MetricGroup getMetricGroup() {
            return new UnregisteredMetricsGroup();
        }

        @Override
        public UserCodeClassLoader getUserCodeClassLoader() {
            return SimpleUserCodeClassLoader.create(LOADER);
        }
    }
}
