package millrace.tests.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;

/** Tables with names such as {@code json_in} and {@code csv_out}, and their files. */
final class FileTables {
    private FileTables() {}

    /** {@code options} is empty or starts with a comma, as in {@link #csvSink}. */
    static String jsonSource(String columns, Path path, String options) {
        return table("json_in", "(" + columns + ")", "json", path, options);
    }

    static String csvSink(String definition, Path path, String options) {
        return table("csv_out", definition, "csv", path, options);
    }

    static String table(String name, String definition, String format, Path path, String options) {
        return "CREATE TABLE %s %s %s".formatted(name, definition, with(format, path, options));
    }

    /** Asserts that on Millrace no row edge is left at these tables. */
    static void assertNativeCodecs(Session session, String sql) {
        if (session.engine().isNative()) {
            assertThat(session.explain(sql).rowEdges())
                    .noneMatch(edge -> edge.matches("(?s).*[a-z]_(in|out)\\b.*"));
        }
    }

    static Job startInsert(Session session, String sql) throws Exception {
        assertNativeCodecs(session, sql);
        session.tables().executeSql(sql);
        return Job.justSubmitted().assertRunsOn(session.engine());
    }

    /**
     * The committed files of each folder, in the order in which one subtask wrote them. A character
     * stands for a byte.
     */
    static Map<String, List<String>> partsByFolder(Path table) throws IOException {
        Map<String, List<String>> parts = new TreeMap<>();
        try (Stream<Path> files = Files.walk(table)) {
            for (Path file :
                    files.filter(path -> path.getFileName().toString().matches("part-.*|_SUCCESS"))
                            .sorted(Comparator.comparing(FileTables::partNumber))
                            .toList()) {
                parts.computeIfAbsent(
                                table.relativize(file.getParent()).toString(),
                                folder -> new ArrayList<>())
                        .add(
                                file.endsWith("_SUCCESS")
                                        ? "_SUCCESS"
                                        : Files.readString(file, ISO_8859_1));
            }
        }
        return parts;
    }

    private static int partNumber(Path file) {
        String name = file.getFileName().toString();
        return name.startsWith("_")
                ? Integer.MAX_VALUE
                : Integer.parseInt(name.substring(name.lastIndexOf('-') + 1));
    }

    private static String with(String format, Path path, String options) {
        return "WITH ('connector' = 'filesystem', 'format' = '%s', 'path' = '%s'%s)"
                .formatted(format, path.toString().replace("'", "''"), options);
    }
}
