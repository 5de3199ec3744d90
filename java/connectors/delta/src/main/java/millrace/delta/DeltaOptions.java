package millrace.delta;

import static org.apache.flink.configuration.ConfigOptions.key;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.delta.sink.WriteOptions;
import millrace.delta.source.ScanOptions;
import millrace.delta.table.TableLocation;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;

/** The options of a table. docs/delta.md describes them. */
final class DeltaOptions {
    static final ConfigOption<String> PATH = key("path").stringType().noDefaultValue();

    static final String HADOOP_PREFIX = "hadoop.";
    static final String PROPERTY_PREFIX = "delta.";

    private static final ConfigOption<ScanOptions.Mode> MODE =
            key("scan.mode")
                    .enumType(ScanOptions.Mode.class)
                    .defaultValue(ScanOptions.Mode.SNAPSHOT);
    private static final ConfigOption<Long> VERSION =
            key("scan.version").longType().noDefaultValue();
    private static final ConfigOption<String> TIMESTAMP =
            key("scan.timestamp").stringType().noDefaultValue();
    private static final ConfigOption<Duration> POLL_INTERVAL =
            key("scan.poll-interval").durationType().defaultValue(Duration.ofSeconds(1));
    private static final ConfigOption<MemorySize> SPLIT_SIZE =
            key("scan.split-size").memoryType().defaultValue(MemorySize.ofMebiBytes(128));
    private static final ConfigOption<Boolean> SKIP_CHANGE_COMMITS =
            key("scan.skip-change-commits").booleanType().defaultValue(false);
    private static final ConfigOption<WriteOptions.Codec> COMPRESSION =
            key("sink.compression")
                    .enumType(WriteOptions.Codec.class)
                    .defaultValue(WriteOptions.Codec.SNAPPY);
    private static final ConfigOption<MemorySize> FILE_SIZE =
            key("sink.file-size").memoryType().defaultValue(MemorySize.ofMebiBytes(128));
    private static final ConfigOption<MemorySize> BUFFER_SIZE =
            key("sink.buffer-size").memoryType().defaultValue(MemorySize.ofMebiBytes(32));
    private static final ConfigOption<Integer> MAX_OPEN_FILES =
            key("sink.max-open-files").intType().defaultValue(1024);

    static final Set<ConfigOption<?>> OPTIONAL =
            Set.of(
                    MODE,
                    VERSION,
                    TIMESTAMP,
                    POLL_INTERVAL,
                    SPLIT_SIZE,
                    SKIP_CHANGE_COMMITS,
                    FactoryUtil.SOURCE_PARALLELISM,
                    COMPRESSION,
                    FILE_SIZE,
                    BUFFER_SIZE,
                    MAX_OPEN_FILES,
                    FactoryUtil.SINK_PARALLELISM);

    private DeltaOptions() {}

    static TableLocation location(ResolvedCatalogTable table) {
        Map<String, String> hadoop = new HashMap<>();
        withPrefix(table, HADOOP_PREFIX)
                .forEach((key, value) -> hadoop.put(key.substring(HADOOP_PREFIX.length()), value));
        String path = table.getOptions().get(PATH.key());
        if (path.isBlank()) {
            throw new ValidationException("The option 'path' is empty.");
        }
        return new TableLocation(path, hadoop);
    }

    static ScanOptions scan(ReadableConfig options, ZoneId zone) {
        ScanOptions scan = new ScanOptions();
        scan.mode = options.get(MODE);
        scan.version = options.get(VERSION);
        scan.epochMillis =
                options.getOptional(TIMESTAMP).map(text -> millis(text, zone)).orElse(null);
        scan.pollMillis = atLeast(1, options.get(POLL_INTERVAL).toMillis(), POLL_INTERVAL);
        scan.splitBytes = atLeast(1024, options.get(SPLIT_SIZE).getBytes(), SPLIT_SIZE);
        scan.skipsChangeCommits = options.get(SKIP_CHANGE_COMMITS);
        options.getOptional(VERSION).ifPresent(version -> atLeast(0, version, VERSION));
        if (scan.version != null && scan.epochMillis != null) {
            throw new ValidationException("Set only one of 'scan.version' and 'scan.timestamp'.");
        }
        return scan;
    }

    static WriteOptions write(ReadableConfig options, ResolvedCatalogTable table) {
        ResolvedSchema schema = table.getResolvedSchema();
        WriteOptions write = new WriteOptions();
        write.type = (RowType) schema.toPhysicalRowDataType().getLogicalType();
        write.partitionColumns = List.copyOf(table.getPartitionKeys());
        write.primaryKey =
                schema.getPrimaryKey().map(key -> List.copyOf(key.getColumns())).orElse(List.of());
        write.tableProperties = withPrefix(table, PROPERTY_PREFIX);
        write.codec = options.get(COMPRESSION);
        write.fileBytes = atLeast(1, options.get(FILE_SIZE).getBytes(), FILE_SIZE);
        write.bufferBytes = atLeast(1, options.get(BUFFER_SIZE).getBytes(), BUFFER_SIZE);
        write.maxOpenFiles = (int) atLeast(1, options.get(MAX_OPEN_FILES), MAX_OPEN_FILES);
        return write;
    }

    private static Map<String, String> withPrefix(ResolvedCatalogTable table, String prefix) {
        Map<String, String> options = new HashMap<>(table.getOptions());
        options.keySet().removeIf(key -> !key.startsWith(prefix));
        return options;
    }

    private static long atLeast(long least, long value, ConfigOption<?> option) {
        if (value < least) {
            throw new ValidationException(
                    String.format("The option '%s' must be at least %d.", option.key(), least));
        }
        return value;
    }

    private static long millis(String text, ZoneId zone) {
        try {
            return DateTimeFormatter.ISO_DATE_TIME
                    .withZone(zone)
                    .parse(text.strip().replace(' ', 'T'), Instant::from)
                    .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new ValidationException(
                    "The option 'scan.timestamp' must be like '2026-01-31 12:00:00' or"
                            + " '2026-01-31T12:00:00.123Z', but is '"
                            + text
                            + "'.",
                    e);
        }
    }
}
