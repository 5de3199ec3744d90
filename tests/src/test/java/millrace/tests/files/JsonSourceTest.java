package millrace.tests.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The filesystem source gives stock's rows for JSON lines, sound or not. */
class JsonSourceTest {
    private static final String LENIENT = ", 'json.ignore-parse-errors' = 'true'";
    private static final String FILTER = "SELECT * FROM json_in WHERE id <> 1";

    @TempDir Path directory;

    @ParameterizedTest
    @CsvSource({"true, SQL", "false, ISO-8601"})
    void everyTypeAmidDamagedLines(boolean streamingParser, String timestamps) throws Exception {
        Files.write(directory.resolve("lines"), new JsonSamples(timestamps).lines(3000));
        String options =
                ", 'json.decode.json-parser.enabled' = '%s', 'json.timestamp-format.standard' = '%s'"
                        .formatted(streamingParser, timestamps);
        // The cast shows the order of a map's entries.
        assertSame(
                Comparison.CHANGELOG,
                JsonSamples.COLUMNS,
                options + LENIENT,
                "SELECT *, CAST(m AS STRING) FROM json_in WHERE id <> 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, r.`é y`.s FROM json_in WHERE i64 > 0",
                "SELECT COUNT(*) FROM json_in"
            })
    void someOfTheFields(String query) throws Exception {
        Files.write(directory.resolve("lines"), new JsonSamples("SQL").lines(1000));
        assertSame(Comparison.CHANGELOG, JsonSamples.COLUMNS, LENIENT, query);
    }

    @Test
    void straightIntoAHashExchange() throws Exception {
        Files.write(directory.resolve("lines"), new JsonSamples("SQL").lines(1000));
        String query = "SELECT s, MAX(ts9), SUM(wide) FROM json_in GROUP BY s";
        Session session = session(MILLRACE, JsonSamples.COLUMNS, LENIENT);

        assertThat(session.explain(query).rowEdges()).noneMatch(edge -> edge.contains("json_in"));
        Comparison.CHANGELOG.assertSame(
                Text.changes(session(STOCK, JsonSamples.COLUMNS, LENIENT).run(query)),
                Text.changes(session.run(query)));
    }

    @Test
    void textsCompareAsJavaStrings() throws Exception {
        Files.writeString(directory.resolve("lines"), "{\"a\":\"\uFF21\",\"b\":\"😀\"}\n");
        assertSame(Comparison.CHANGELOG, "a STRING, b STRING", "", "SELECT a < b FROM json_in");
    }

    @Test
    void filesAsPeopleSaveThem() throws Exception {
        Files.writeString(directory.resolve("bom"), "\uFEFF{\"id\":2}\r\n\r\n{\"id\":3}\r");
        Files.writeString(directory.resolve("empty"), "");
        Files.writeString(
                directory.resolve("long line"),
                "{\"id\":4}\n{\"id\":5,\"x\":\"" + "x".repeat(3 << 20) + "\"}\n{\"id\":6}");
        try (OutputStream out =
                new GZIPOutputStream(Files.newOutputStream(directory.resolve("packed.gz")))) {
            out.write("{\"id\":7}\n{\"id\":\"8\"}\n".repeat(500).getBytes(UTF_8));
        }
        assertSame(Comparison.BAG, "id INT", "", FILTER);
    }

    @Test
    void aMonitoredFolder() throws Exception {
        Files.writeString(directory.resolve("first"), "{\"id\":2}\n");
        Recording sink = new Recording();
        Session session = session(MILLRACE, "id INT", ", 'source.monitor-interval' = '10 ms'");
        FileTables.assertNativeCodecs(session, FILTER);
        try (Job job = session.start(FILTER, sink)) {
            job.await("the first file was read", () -> sink.changes().size() == 1);
            Path hidden = Files.writeString(directory.resolve(".second"), "{\"id\":3}");
            Files.move(hidden, directory.resolve("second"), StandardCopyOption.ATOMIC_MOVE);
            job.await("the second file was read", () -> sink.changes().size() == 2);
        }
        assertThat(Text.changes(sink)).containsExactly("+I (2)", "+I (3)");
    }

    /** The query reads nothing of {@code r.t}, but Flink converts it. */
    @ParameterizedTest
    @ValueSource(strings = {"{\"id\":3,\"r\":{\"x\":1,\"t\":\"noon\"}}", "{\"id\":3}", "{\"id\":"})
    void aBadLineFailsTheJobAfterTheRowsBeforeIt(String line) throws Exception {
        String sound = "{\"id\":2,\"r\":null}\n";
        Files.writeString(directory.resolve("lines"), sound + sound + line + "\n" + sound);
        Recording sink = new Recording();

        assertThat(failure(MILLRACE, sink)).isEqualTo(failure(STOCK, new Recording()));
        assertThat(Text.changes(sink)).containsExactly("+I (2, NULL)", "+I (2, NULL)");
    }

    @Test
    void aPushedLimitEndsTheSourceAmidRowsOfBothDecoders() throws Exception {
        Files.write(directory.resolve("lines"), new JsonSamples("SQL").lines(1000));
        String query = "SELECT id + 1, s FROM (SELECT * FROM json_in LIMIT 333)";
        assertSame(Comparison.CHANGELOG, JsonSamples.COLUMNS, LENIENT, query);
    }

    private String failure(Engine engine, Recording sink) throws Exception {
        String query = "SELECT id, r.x FROM json_in WHERE id <> 1";
        Session session =
                session(
                        engine,
                        "id INT, r ROW<x INT, t TIME>",
                        ", 'json.fail-on-missing-field' = 'true'");
        FileTables.assertNativeCodecs(session, query);
        try (Job job = session.start(query, sink)) {
            return Text.rootCause(job.awaitFailure().orElseThrow());
        }
    }

    private void assertSame(Comparison comparison, String columns, String options, String query)
            throws Exception {
        // Columns hold UTF-8, where half a surrogate pair is '?', as it is once Flink sends it.
        List<String> stock =
                Text.events(session(STOCK, columns, options).run(query)).stream()
                        .map(event -> event.replaceAll("\\\\ud[89a-f]..", "?"))
                        .toList();
        Session session = session(MILLRACE, columns, options);
        FileTables.assertNativeCodecs(session, query);
        comparison.assertSame(stock, Text.events(session.run(query)));
    }

    private Session session(Engine engine, String columns, String options) {
        return new Session(engine).setUp(FileTables.jsonSource(columns, directory, options));
    }
}
