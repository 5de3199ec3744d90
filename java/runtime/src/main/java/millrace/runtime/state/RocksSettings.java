package millrace.runtime.state;

import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.BLOCK_SIZE;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.BLOOM_FILTER_BITS_PER_KEY;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.COMPACTION_STYLE;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.COMPACT_FILTER_PERIODIC_COMPACTION_TIME;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.COMPRESSION_PER_LEVEL;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.LOG_DIR;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.LOG_FILE_NUM;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.LOG_LEVEL;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.LOG_MAX_FILE_SIZE;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.MAX_BACKGROUND_THREADS;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.MAX_OPEN_FILES;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.MAX_SIZE_LEVEL_BASE;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.MAX_WRITE_BUFFER_NUMBER;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.METADATA_BLOCK_SIZE;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.MIN_WRITE_BUFFER_NUMBER_TO_MERGE;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.TARGET_FILE_SIZE_BASE;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.USE_DYNAMIC_LEVEL_SIZE;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.WRITE_BUFFER_SIZE;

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
import millrace.runtime.PrivateField;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.state.rocksdb.RocksDBOptions;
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

    /** Flink's own backend, which parses and checks the options. It is never started. */
    final EmbeddedRocksDBStateBackend flink;

    private final Configuration config;
    private final Set<String> applied =
            new HashSet<>(
                    List.of(
                            RocksDBOptions.LOCAL_DIRECTORIES.key(),
                            RocksDBOptions.PREDEFINED_OPTIONS.key(),
                            RocksDBOptions.FIX_PER_SLOT_MEMORY_SIZE.key(),
                            RocksDBOptions.CHECKPOINT_TRANSFER_THREAD_NUM.key()));

    RocksSettings(Configuration config, ClassLoader loader) {
        this.config = config;
        flink = new EmbeddedRocksDBStateBackend().configure(config, loader);
        Function<MemorySize, Long> bytes = MemorySize::getBytes;
        pass(MAX_BACKGROUND_THREADS, database, "max_background_jobs", count -> count);
        pass(MAX_OPEN_FILES, database, "max_open_files", count -> count);
        pass(LOG_DIR, database, "db_log_dir", path -> path.isEmpty() ? null : "{" + path + "}");
        pass(LOG_LEVEL, database, "info_log_level", level -> level);
        pass(LOG_MAX_FILE_SIZE, database, "max_log_file_size", bytes);
        pass(LOG_FILE_NUM, database, "keep_log_file_num", count -> count);
        // Options of levels ask for that style, unless the next line names another.
        pass(USE_DYNAMIC_LEVEL_SIZE, database, "compaction_style", on -> LEVELLED);
        pass(MAX_SIZE_LEVEL_BASE, database, "compaction_style", size -> LEVELLED);
        pass(COMPACTION_STYLE, database, "compaction_style", STYLES::get);
        pass(USE_DYNAMIC_LEVEL_SIZE, database, "level_compaction_dynamic_level_bytes", on -> on);
        pass(COMPRESSION_PER_LEVEL, database, "compression_per_level", RocksSettings::codecs);
        pass(TARGET_FILE_SIZE_BASE, database, "target_file_size_base", bytes);
        pass(MAX_SIZE_LEVEL_BASE, database, "max_bytes_for_level_base", bytes);
        pass(WRITE_BUFFER_SIZE, database, "write_buffer_size", bytes);
        pass(MAX_WRITE_BUFFER_NUMBER, database, "max_write_buffer_number", count -> count);
        pass(
                MIN_WRITE_BUFFER_NUMBER_TO_MERGE,
                database,
                "min_write_buffer_number_to_merge",
                count -> count);
        pass(
                COMPACT_FILTER_PERIODIC_COMPACTION_TIME,
                database,
                "periodic_compaction_seconds",
                Duration::getSeconds);
        pass(BLOCK_SIZE, table, "block_size", bytes);
        pass(METADATA_BLOCK_SIZE, table, "metadata_block_size", bytes);
        pass(BLOOM_FILTER_BITS_PER_KEY, table, "filter_policy", bits -> "bloomfilter:" + bits);
        logTheRestOnce();
    }

    /** One of the configured directories that can be written, or the default if none is set. */
    Path chooseLocalDirectory(Path byDefault) throws IOException {
        if (flink.getDbStoragePaths() == null) {
            return byDefault;
        }
        List<String> candidates = new ArrayList<>(List.of(flink.getDbStoragePaths()));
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
                        + RocksDBOptions.LOCAL_DIRECTORIES.key()
                        + " can be written: "
                        + candidates);
    }

    /** A value that {@code form} turns into null does not apply. */
    @SuppressWarnings("unchecked")
    private <T> void pass(
            ConfigOption<T> option, StringJoiner to, String name, Function<T, ?> form) {
        Map<?, ?> predefined =
                PrivateField.read(flink.getPredefinedOptions(), "options", Map.class);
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
