package millrace.tests.cases;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.tests.harness.Comparison;

/** A .sql file of set-up statements and named queries, and the .out file of results beside it. */
record CaseFile(Path path) {
    private static final Pattern HEADER =
            Pattern.compile("--\\s*query:\\s*(\\S+)(?:\\s+compare=(\\w+))?\\s*");
    private static final Pattern MARK =
            Pattern.compile("-- (fallback|jvm|no-restore|not-on-1\\.20)(?:: (.+))?");

    static List<CaseFile> all() throws IOException {
        try (Stream<Path> paths = Files.list(Path.of("cases"))) {
            return paths.filter(path -> path.toString().endsWith(".sql"))
                    .sorted()
                    .map(CaseFile::new)
                    .toList();
        }
    }

    String stem() {
        return path.getFileName().toString().replaceFirst("\\.sql$", "");
    }

    /** A statement ends with a semicolon at the end of a line. */
    List<Query> queries() throws IOException {
        Map<String, Query> queries = new LinkedHashMap<>();
        List<String> setUp = new ArrayList<>();
        Map<String, String> marks = new HashMap<>();
        StringBuilder sql = new StringBuilder();
        Matcher header = null;
        for (String line : Files.readAllLines(path)) {
            Matcher asHeader = HEADER.matcher(line);
            Matcher asMark = MARK.matcher(line);
            if (asHeader.matches()) {
                header = asHeader;
            } else if (asMark.matches()) {
                if (header == null) {
                    throw new IOException(path + ": no '-- query:' line comes before " + line);
                }
                marks.put(asMark.group(1), Objects.requireNonNullElse(asMark.group(2), ""));
            } else if (!line.startsWith("--")) {
                sql.append(line).append('\n');
            }
            if (line.startsWith("--") || !line.stripTrailing().endsWith(";")) {
                continue;
            }
            String statement = sql.substring(0, sql.lastIndexOf(";")).strip();
            if (header == null) {
                setUp.add(statement);
            } else {
                Comparison compare =
                        header.group(2) == null ? null : Comparison.parse(header.group(2));
                Query query =
                        new Query(
                                header.group(1),
                                statement,
                                List.copyOf(setUp),
                                compare,
                                Map.copyOf(marks));
                if (queries.put(query.name(), query) != null) {
                    throw new IOException(path + ": two queries are named " + query.name());
                }
            }
            sql.setLength(0);
            marks.clear();
            header = null;
        }
        if (!sql.toString().isBlank()) {
            throw new IOException(path + ": the last statement has no semicolon");
        }
        return List.copyOf(queries.values());
    }

    /** Replaces the {@code -- fallback} and {@code -- jvm} lines of one query. */
    void writeMarks(Query query, Map<String, String> marks) throws IOException {
        StringBuilder text = new StringBuilder();
        boolean inQuery = false;
        for (String line : Files.readAllLines(path)) {
            Matcher header = HEADER.matcher(line);
            Matcher mark = MARK.matcher(line);
            if (inQuery
                    && mark.matches()
                    && List.of(Query.FALLBACK, Query.JVM).contains(mark.group(1))) {
                continue;
            }
            text.append(line).append('\n');
            if (header.matches()) {
                inQuery = header.group(1).equals(query.name());
                if (inQuery) {
                    marks.forEach(
                            (kind, part) ->
                                    text.append(
                                            "-- "
                                                    + kind
                                                    + (part.isEmpty() ? "" : ": " + part)
                                                    + "\n"));
                }
            }
        }
        Files.writeString(path, text);
    }

    Map<String, Result> readResults() throws IOException {
        Map<String, Result> results = new HashMap<>();
        List<String> lines = new ArrayList<>();
        for (String line : Files.exists(out()) ? Files.readAllLines(out()) : List.<String>of()) {
            if (line.startsWith("== ")) {
                String[] words = line.split(" ");
                lines = new ArrayList<>();
                results.put(words[1], new Result(Comparison.parse(words[2]), lines));
            } else {
                lines.add(line);
            }
        }
        return results;
    }

    /** Replaces the result of one query, and drops those of queries that are gone. */
    void writeResult(Query query, Result result) throws IOException {
        Map<String, Result> results = readResults();
        results.put(query.name(), result.abridged());
        List<String> lines = new ArrayList<>();
        for (Query each : queries()) {
            Result kept = results.get(each.name());
            if (kept != null) {
                lines.add("== " + each.name() + " " + kept.compare());
                lines.addAll(kept.lines());
            }
        }
        Files.write(out(), lines);
    }

    private Path out() {
        return path.resolveSibling(stem() + ".out");
    }
}
