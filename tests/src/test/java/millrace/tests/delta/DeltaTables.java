package millrace.tests.delta;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.columnar.ParquetScan;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.lake.Python;
import org.apache.flink.types.Row;

/** What the tests of the Delta connector share. */
final class DeltaTables {
    private static Path samples;

    private DeltaTables() {}

    static String ddl(String name, String schema, Path table, String... options) {
        return "CREATE TABLE %s %s WITH ('connector' = 'delta-kernel', 'path' = '%s'%s)"
                .formatted(
                        name,
                        schema,
                        table,
                        Stream.of(options)
                                .map(option -> ", " + option)
                                .collect(Collectors.joining()));
    }

    /** A copy of a table of delta_tables.py, in a new folder within {@code directory}. */
    static synchronized Path sample(String name, Path directory) throws Exception {
        if (samples == null) {
            Path made =
                    Files.createTempDirectory(Files.createDirectories(Path.of("target")), "delta");
            Python.run("import delta_tables; delta_tables.make(args[0])", made.toAbsolutePath());
            samples = made;
        }
        Path original = samples.resolve(name);
        Path copy = Files.createTempDirectory(directory, name).resolve("table");
        try (Stream<Path> files = Files.walk(original)) {
            for (Path file : files.toList()) {
                Files.copy(
                        file,
                        copy.resolve(original.relativize(file)),
                        StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
        return copy;
    }

    static Path commit(Path table, long version) {
        return table.resolve("_delta_log/%020d.json".formatted(version));
    }

    static List<Path> filesEndingIn(String suffix, Path table) throws IOException {
        try (Stream<Path> files = Files.walk(table)) {
            return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
        }
    }

    /** Asserts that the session's engine reads it: in C++ some files to their end, or else none. */
    static Recording read(Session session, String query) throws Exception {
        long read = ParquetScan.filesRead();
        long refused = ParquetScan.filesRefused();
        Recording rows = session.run(query);
        assertThat(ParquetScan.filesRefused()).as("files left to Java").isEqualTo(refused);
        assertThat(ParquetScan.filesRead() > read)
                .as("whether C++ read")
                .isEqualTo(session.engine().isNative());
        return rows;
    }

    static List<String> texts(Recording recording) {
        return recording.changes().stream()
                .map(change -> change.row().get())
                .map(row -> row.getArity() == 1 ? String.valueOf(row.getField(0)) : fields(row))
                .toList();
    }

    private static String fields(Row row) {
        return row.toString().substring("+I[".length(), row.toString().length() - 1);
    }

    /** Asserts that a native session hands its sinks batches. */
    static Job startInsert(Session session, String insert) throws Exception {
        if (session.engine().isNative()) {
            Explanation plan = session.explain(insert);
            assertThat(plan.verdict()).as(plan.text()).isEqualTo("native");
            assertThat(plan.rowEdges()).noneMatch(edge -> edge.contains("-> sink"));
        }
        session.tables().executeSql(insert);
        return Job.justSubmitted();
    }

    static void insert(Session session, String insert) throws Exception {
        try (Job job = startInsert(session, insert)) {
            job.awaitEnd();
        }
    }

    /** The messages with which a statement is refused, or with which its job fails. */
    static String failure(Session session, String sql) throws Exception {
        try {
            if (sql.startsWith("SELECT")) {
                session.tables().sqlQuery(sql).executeInsert(new Recording().descriptor());
            } else {
                session.tables().executeSql(sql);
            }
        } catch (RuntimeException refusal) {
            return messages(refusal);
        }
        return failure(Job.justSubmitted());
    }

    static String failure(Job job) throws Exception {
        try (job) {
            return messages(job.awaitFailure().orElseThrow(() -> new AssertionError("no failure")));
        }
    }

    private static String messages(Throwable failure) {
        return failure == null ? "" : failure.getMessage() + "\n" + messages(failure.getCause());
    }
}
