package millrace.cli.check;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What became of one statement, or with line 0 of a whole file.
 *
 * @param message of an error, or of a statement that was left out
 */
record Finding(
        Path file,
        int line,
        Status status,
        String message,
        List<String> reasons,
        List<String> rowEdges,
        List<String> inJvm) {
    private static final String SECTION = "\n== Millrace ==\n";

    enum Status {
        NATIVE,
        FALLBACK,
        ERROR,
        SKIPPED;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Finding of(Path file, int line, Status status, String message) {
        return new Finding(file, line, status, message, List.of(), List.of(), List.of());
    }

    static Finding explained(Path file, int line, String explanation, Optional<String> inactive) {
        int start = inactive.isEmpty() ? explanation.lastIndexOf(SECTION) : -1;
        List<String> lines =
                start >= 0
                        ? explanation.substring(start + SECTION.length()).lines().toList()
                        : List.of(
                                "fallback", "reason: " + inactive.orElse("Millrace is not active"));
        return new Finding(
                file,
                line,
                lines.get(0).equals("native") ? Status.NATIVE : Status.FALLBACK,
                null,
                after("reason: ", lines),
                after("rows: ", lines),
                after("jvm: ", lines));
    }

    private static List<String> after(String label, List<String> lines) {
        return lines.stream()
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()))
                .toList();
    }
}
