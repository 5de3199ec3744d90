package millrace.runtime;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;

/**
 * The millrace.* options of one table configuration. A system property of an option's name supplies
 * its default. A value that does not parse is a {@link ValidationException} that names the option.
 */
public final class MillraceOptions {
    /** C++'s kMaxBatchRows. */
    public static final int MAX_BATCH_SIZE = 4096;

    public static final String ENABLED = "millrace.enabled";
    public static final String FALLBACK = "millrace.fallback";
    public static final String SKIP_UNPROFITABLE = "millrace.skip-unprofitable";
    public static final String REPORT_FILE = "millrace.report.file";
    public static final String BATCH_SIZE = "millrace.batch-size";
    public static final String MEMORY_BUDGET = "millrace.memory-budget";
    public static final String REPORT_ONLY = "millrace.report-only";
    public static final String DISABLED_OPERATORS = "millrace.disabled-operators";
    public static final String DISABLED_FUNCTIONS = "millrace.disabled-functions";
    public static final Set<String> KEYS =
            Arrays.stream(Option.values())
                    .map(option -> option.key)
                    .collect(Collectors.toUnmodifiableSet());

    /** What an operator that cannot run natively takes back to Flink. */
    public enum Fallback {
        QUERY,
        OPERATOR,
        FAIL
    }

    private final Fallback fallback;
    private final boolean skipUnprofitable;
    private final Optional<Path> reportFile;
    private final int batchSize;
    private final boolean reportOnly;
    private final Set<String> disabledOperators;
    private final Set<String> disabledFunctions;

    public MillraceOptions(ReadableConfig config) {
        fallback = Option.FALLBACK.read(config).map(MillraceOptions::parseFallback).orElseThrow();
        skipUnprofitable = readFlag(config, Option.SKIP_UNPROFITABLE);
        reportOnly = readFlag(config, Option.REPORT_ONLY);
        disabledOperators = readNames(config, Option.DISABLED_OPERATORS);
        disabledFunctions = readNames(config, Option.DISABLED_FUNCTIONS);
        reportFile =
                Option.REPORT_FILE
                        .read(config)
                        .filter(path -> !path.isBlank())
                        .map(MillraceOptions::parsePath);
        batchSize =
                Option.BATCH_SIZE.read(config).map(MillraceOptions::parseBatchSize).orElseThrow();
        memoryBudget(config); // The tasks read it, but a bad value should fail the statement.
    }

    /** Refuses a key that is no option, and a value that does not parse. */
    public static void check(String key, String value) {
        if (!KEYS.contains(key)) {
            throw new ValidationException(
                    "There is no option '"
                            + key
                            + "'. Millrace has "
                            + String.join(", ", new TreeSet<>(KEYS))
                            + ".");
        }
        Configuration config = Configuration.fromMap(Map.of(key, value));
        isEnabled(config);
        new MillraceOptions(config);
    }

    /** Apart from the others, which are not even validated while this is false. */
    public static boolean isEnabled(ReadableConfig config) {
        return readFlag(config, Option.ENABLED);
    }

    public static Optional<MemorySize> memoryBudget(ReadableConfig config) {
        return Option.MEMORY_BUDGET.read(config).map(MillraceOptions::parseBudget);
    }

    public Fallback fallback() {
        return fallback;
    }

    public boolean skipUnprofitable() {
        return skipUnprofitable;
    }

    public Optional<Path> reportFile() {
        return reportFile;
    }

    public int batchSize() {
        return batchSize;
    }

    public boolean reportOnly() {
        return reportOnly;
    }

    /** By the names that EXPLAIN gives them, in any case. */
    public Set<String> disabledOperators() {
        return disabledOperators;
    }

    public Set<String> disabledFunctions() {
        return disabledFunctions;
    }

    /** As Flink writes a list in either of its forms, or with commas. The set ignores case. */
    private static Set<String> readNames(ReadableConfig config, Option option) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : option.read(config).orElse("").split("[;,\\[\\]']")) {
            if (!name.isBlank()) {
                names.add(name.strip());
            }
        }
        return Collections.unmodifiableSet(names);
    }

    private static boolean readFlag(ReadableConfig config, Option option) {
        String value = option.read(config).orElseThrow();
        if (!Set.of("true", "false").contains(value.strip().toLowerCase(Locale.ROOT))) {
            throw invalid(option.key, value, "true or false");
        }
        return Boolean.parseBoolean(value.strip());
    }

    private static Fallback parseFallback(String value) {
        try {
            return Fallback.valueOf(value.strip().toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw invalid(FALLBACK, value, "query, operator or fail");
        }
    }

    private static Path parsePath(String value) {
        try {
            return Path.of(value);
        } catch (InvalidPathException e) {
            throw invalid(REPORT_FILE, value, "the path of a local file");
        }
    }

    private static int parseBatchSize(String value) {
        int size = value.strip().matches("[0-9]{1,9}") ? Integer.parseInt(value.strip()) : 0;
        if (size < 1 || size > MAX_BATCH_SIZE) {
            throw invalid(BATCH_SIZE, value, "a number from 1 to " + MAX_BATCH_SIZE);
        }
        return size;
    }

    private static MemorySize parseBudget(String value) {
        try {
            return MemorySize.parse(value);
        } catch (IllegalArgumentException e) {
            throw invalid(MEMORY_BUDGET, value, "a size such as 512mb");
        }
    }

    private static ValidationException invalid(String key, String value, String expected) {
        return new ValidationException(
                "Invalid value '" + value + "' for option '" + key + "'. Use " + expected + ".");
    }
}
