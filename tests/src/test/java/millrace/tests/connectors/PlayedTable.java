package millrace.tests.connectors;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** What the test source connectors share: a scan by {@link PlayedSource}, and lookups. */
public abstract class PlayedTable implements DynamicTableSourceFactory {

    /** With 0 the source makes no watermarks, and the plan gets a WatermarkAssigner. */
    static final ConfigOption<Integer> ROWS_PER_WATERMARK =
            ConfigOptions.key("rows-per-watermark").intType().defaultValue(1);

    abstract Rows rows(RowType type, ReadableConfig options);

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of(ROWS_PER_WATERMARK);
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
        helper.validate();
        RowType type = (RowType) context.getPhysicalRowDataType().getLogicalType();
        int rowsPerWatermark = helper.getOptions().get(ROWS_PER_WATERMARK);
        PlayedSource source =
                new PlayedSource(
                        context.getObjectIdentifier().getObjectName(),
                        rows(type, helper.getOptions()),
                        WatermarkStrategy.noWatermarks(),
                        Math.max(1, rowsPerWatermark),
                        context.getConfiguration().get(Playback.ID));
        return rowsPerWatermark == 0 ? new Table(type, source) : new TimedTable(type, source);
    }

    private static class Table implements ScanTableSource, LookupTableSource {
        final RowType type;
        PlayedSource source;

        Table(RowType type, PlayedSource source) {
            this.type = type;
            this.source = source;
        }

        /** The kinds that occur: a table with +U and no -U is an upsert table, and needs a key. */
        @Override
        public ChangelogMode getChangelogMode() {
            ChangelogMode.Builder mode =
                    ChangelogMode.newBuilder().addContainedKind(RowKind.INSERT);
            IntStream.range(0, source.rows().size())
                    .mapToObj(source.rows()::kind)
                    .forEach(mode::addContainedKind);
            return mode.build();
        }

        @Override
        public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
            return new DataStreamScanProvider() {
                @Override
                public DataStream<RowData> produceDataStream(
                        ProviderContext ids, StreamExecutionEnvironment environment) {
                    var stream =
                            environment
                                    .fromSource(
                                            source,
                                            WatermarkStrategy.noWatermarks(),
                                            "played rows",
                                            InternalTypeInfo.of(type))
                                    .setParallelism(1);
                    ids.generateUid("played").ifPresent(stream::uid);
                    return stream;
                }

                @Override
                public boolean isBounded() {
                    return true;
                }
            };
        }

        @Override
        public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
            int[] keyColumns = Arrays.stream(context.getKeys()).mapToInt(path -> path[0]).toArray();
            return LookupFunctionProvider.of(new ScanningLookup(type, source.rows(), keyColumns));
        }

        @Override
        public DynamicTableSource copy() {
            return new Table(type, source);
        }

        @Override
        public String asSummaryString() {
            return "played rows";
        }
    }

    private static final class TimedTable extends Table implements SupportsWatermarkPushDown {
        TimedTable(RowType type, PlayedSource source) {
            super(type, source);
        }

        @Override
        public void applyWatermark(WatermarkStrategy<RowData> strategy) {
            source =
                    new PlayedSource(
                            source.table(),
                            source.rows(),
                            strategy,
                            source.rowsPerWatermark(),
                            source.playbackId());
        }

        @Override
        public DynamicTableSource copy() {
            return new TimedTable(type, source);
        }
    }
}
