package millrace.runtime.state;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.runtime.lines.FlinkLine;
import millrace.runtime.lines.FlinkRocksDb;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.slf4j.LoggerFactory;

/**
 * Flink's state.backend.rocksdb.* options, for our RocksDB. Only what the user has set is passed
 * on, directly or by a predefined set: the defaults are in native/rocks/rocks_options.cc.
 */
final class RocksSettings {
    private static final String PREFIX = "state.backend.rocksdb.";
    private static final Set<String> LOGGED = ConcurrentHashMap.newKeySet();

    private static final String LEVELLED = "kCompactionStyleLevel";
    private static final Map<CompactionStyle, String> STYLES =
            Map.of(
                    CompactionStyle.LEVEL,
                    LEVELLED,
                    CompactionStyle.UNIVERSAL,
                    "kCompactionStyleUniversal");
    private static final Map<CompressionType, String> CODECS =
            Map.of(
                    CompressionType.SNAPPY_COMPRESSION, "kSnappyCompression",
                    CompressionType.ZLIB_COMPRESSION, "kZlibCompression",
                    CompressionType.BZLIB2_COMPRESSION, "kBZip2Compression",
                    CompressionType.LZ4_COMPRESSION, "kLZ4Compression",
                    CompressionType.LZ4HC_COMPRESSION, "kLZ4HCCompression",
                    CompressionType.ZSTD_COMPRESSION, "kZSTD");

    final StringJoiner database = new StringJoiner(";");
    final StringJoiner table = new StringJoiner(";");

    final FlinkRocksDb flink;
    final boolean isIncremental;

    private final Configuration config;
    private final Map<?, ?> predefined;
    private final Set<String> applied =
            Stream.of(
                            "LOCAL_DIRECTORIES",
                            "PREDEFINED_OPTIONS",
                            "FIX_PER_SLOT_MEMORY_SIZE",
                            "CHECKPOINT_TRANSFER_THREAD_NUM")
                    .map(constant -> FlinkRocksDb.backendOption(constant).key())
                    .collect(Collectors.toCollection(HashSet::new));

    RocksSettings(Configuration config, ClassLoader loader) throws IOException {
        this.config = config;
        flink = new FlinkRocksDb(config, loader);
        isIncremental = flink.isIncremental();
        predefined = flink.predefinedOptions();
        Function<MemorySize, Long> bytes = MemorySize::getBytes;
        pass("MAX_BACKGROUND_THREADS", database, "max_background_jobs", count -> count);
        pass("MAX_OPEN_FILES", database, "max_open_files", count -> count);
        pass(
                "LOG_DIR",
                database,
                "db_log_dir",
                (String path) -> path.isEmpty() ? null : "{" + path + "}");
        pass("LOG_LEVEL", database, "info_log_level", level -> level);
        pass("LOG_MAX_FILE_SIZE", database, "max_log_file_size", bytes);
        pass("LOG_FILE_NUM", database, "keep_log_file_num", count -> count);
        // Options of levels ask for that style, unless the next line names another.
        pass("USE_DYNAMIC_LEVEL_SIZE", database, "compaction_style", on -> LEVELLED);
        pass("MAX_SIZE_LEVEL_BASE", database, "compaction_style", size -> LEVELLED);
        pass(
                "COMPACTION_STYLE",
                database,
                "compaction_style",
                (CompactionStyle style) -> STYLES.get(style));
        pass("USE_DYNAMIC_LEVEL_SIZE", database, "level_compaction_dynamic_level_bytes", on -> on);
        pass("COMPRESSION_PER_LEVEL", database, "compression_per_level", RocksSettings::codecs);
        pass("TARGET_FILE_SIZE_BASE", database, "target_file_size_base", bytes);
        pass("MAX_SIZE_LEVEL_BASE", database, "max_bytes_for_level_base", bytes);
        pass("WRITE_BUFFER_SIZE", database, "write_buffer_size", bytes);
        pass("MAX_WRITE_BUFFER_NUMBER", database, "max_write_buffer_number", count -> count);
        pass(
                "MIN_WRITE_BUFFER_NUMBER_TO_MERGE",
                database,
                "min_write_buffer_number_to_merge",
                count -> count);
        if (!FlinkLine.V1_20.isRunning()) {
            pass(
                    "COMPACT_FILTER_PERIODIC_COMPACTION_TIME",
                    database,
                    "periodic_compaction_seconds",
                    Duration::getSeconds);
        }
        pass("BLOCK_SIZE", table, "block_size", bytes);
        pass("METADATA_BLOCK_SIZE", table, "metadata_block_size", bytes);
        pass("BLOOM_FILTER_BITS_PER_KEY", table, "filter_policy", bits -> "bloomfilter:" + bits);
        logTheRestOnce();
    }

    /** One of the configured directories that can be written, or the default if none is set. */
    Path chooseLocalDirectory(Path byDefault) throws IOException {
        List<String> candidates = new ArrayList<>(flink.localDirectories());
        if (candidates.isEmpty()) {
            return byDefault;
        }
        Collections.shuffle(candidates);
        for (String candidate : candidates) {
            Path directory = Path.of(candidate);
            directory.toFile().mkdirs();
            if (Files.isDirectory(directory) && Files.isWritable(directory)) {
                return directory;
            }
        }
        throw new IOException(
                "No directory of "
                        + FlinkRocksDb.backendOption("LOCAL_DIRECTORIES").key()
                        + " can be written: "
                        + candidates);
    }

    /** A value that {@code form} turns into null does not apply. */
    @SuppressWarnings("unchecked")
    private <T> void pass(String constant, StringJoiner to, String name, Function<T, ?> form) {
        ConfigOption<T> option = FlinkRocksDb.databaseOption(constant);
        config.getOptional(option)
                .or(() -> Optional.ofNullable((T) predefined.get(option.key())))
                .map(form)
                .ifPresent(
                        value -> {
                            to.add(name + "=" + value);
                            applied.add(option.key());
                        });
    }

    private static String codecs(List<CompressionType> perLevel) {
        return perLevel.stream()
                .map(codec -> CODECS.getOrDefault(codec, "kNoCompression"))
                .collect(Collectors.joining(":"));
    }

    private void logTheRestOnce() {
        List<String> ignored =
                config.keySet().stream()
                        .filter(key -> key.startsWith(PREFIX) && !applied.contains(key))
                        .filter(LOGGED::add)
                        .sorted()
                        .collect(Collectors.toList());
        if (!ignored.isEmpty()) {
            LoggerFactory.getLogger(RocksSettings.class)
                    .info("These options do not apply to Millrace's RocksDB: {}", ignored);
        }
    }
}
