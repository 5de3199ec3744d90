package millrace.cli.verify;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The recorded changes of one sink, and the table that they leave. */
final class Changes {
    /** How much text one pass over the files holds in memory, about. */
    private static final long PASS_BYTES = 64 << 20;

    private final JobRun.Output output;
    private final List<Path> files;

    Changes(JobRun.Output output) throws IOException {
        this.output = output;
        try (Stream<Path> listed = Files.list(Path.of(output.folder()))) {
            files = listed.sorted().toList();
        }
    }

    boolean isInSameOrderAs(Changes other) throws IOException {
        for (int i = 0; i < files.size() && files.size() == other.files.size(); i++) {
            if (Files.mismatch(files.get(i), other.files.get(i)) >= 0) {
                return false;
            }
        }
        return files.size() == other.files.size();
    }

    long count() {
        long[] count = {0};
        forEachChange(change -> count[0]++);
        return count[0];
    }

    int passes() {
        return (int) (files.stream().mapToLong(file -> file.toFile().length()).sum() / PASS_BYTES)
                + 1;
    }

    /**
     * How often the final table has each row, cut down to {@code columns}. Equal such rows are in
     * the same one of the {@code passes}.
     */
    Map<String, Long> finalRows(List<Integer> columns, int pass, int passes) {
        Map<String, Long> rows = new LinkedHashMap<>();
        forEachFinalRow(
                (row, times) -> {
                    String cut = project(row, columns);
                    if (Math.floorMod(cut.hashCode(), passes) == pass) {
                        rows.merge(cut, times, (a, b) -> a + b == 0 ? null : a + b);
                    }
                });
        return rows;
    }

    /** For each column, a sum over its values in the final table, whatever their order. */
    long[] columnDigests() {
        long[] digests = new long[output.columns().size()];
        forEachFinalRow(
                (row, times) -> Arrays.setAll(digests, i -> digests[i] + times * hash(row[i])));
        return digests;
    }

    private interface Rows {
        /** {@code times} is -1 for a row that was given before, and is taken back. */
        void accept(String[] row, long times);
    }

    private void forEachFinalRow(Rows rows) {
        if (output.key().isEmpty()) {
            forEachChange(change -> rows.accept(fieldsOf(change), change.startsWith("+") ? 1 : -1));
            return;
        }
        int passes = passes();
        for (int pass = 0; pass < passes; pass++) {
            latestByKey(pass, passes).forEach(change -> rows.accept(fieldsOf(change), 1));
        }
    }

    private List<String> latestByKey(int pass, int passes) {
        Map<String, String> latest = new HashMap<>();
        forEachChange(
                change -> {
                    String key = project(fieldsOf(change), output.key());
                    if (Math.floorMod(key.hashCode(), passes) == pass) {
                        latest.compute(key, (same, old) -> change.startsWith("+") ? change : null);
                    }
                });
        return new ArrayList<>(latest.values());
    }

    private void forEachChange(Consumer<String> action) {
        for (Path file : files) {
            try (Stream<String> lines = Files.lines(file)) {
                lines.forEachOrdered(action);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static String[] fieldsOf(String change) {
        return change.substring("+I\t".length()).split("\t", -1);
    }

    private static String project(String[] row, List<Integer> columns) {
        return columns.stream().map(column -> row[column]).collect(Collectors.joining(", "));
    }

    private static long hash(String text) {
        long hash = 0;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash + text.charAt(i)) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        return hash;
    }
}
