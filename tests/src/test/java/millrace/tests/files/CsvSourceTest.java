package millrace.tests.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The filesystem source gives stock's rows for files of CSV. CsvFileReadingTest has the details.
 */
class CsvSourceTest {
    private static final String SAMPLE =
            """
            1,"Müller, ""Jo""\",TRUE,2024-02-29,1.50
            2,"two
            lines",False,2024-3-1,-2
            3,,,,
            """;

    @TempDir Path directory;

    /** Flink takes the option's presence for true. */
    @Test
    void filesAsPeopleSaveThem() throws Exception {
        Files.writeString(
                directory.resolve("bom and crlf"), "\uFEFF" + SAMPLE.replace("\n", "\r\n"));
        Files.writeString(directory.resolve("cr"), SAMPLE.replace("\n", "\r"));
        Files.writeString(directory.resolve("no last line break"), SAMPLE.strip());
        Files.writeString(directory.resolve("empty"), "");
        Files.writeString(directory.resolve("empty lines"), "\n" + SAMPLE + "\n \n");
        Files.writeString(directory.resolve("header"), "A title\nID,Name,Ok,Day,Sum\n" + SAMPLE);
        Files.writeString(directory.resolve("semicolons"), "4;x;true;2024-01-02;1,5\n");
        Files.writeString(directory.resolve("spaces"), " 5 , x , true , 2024-01-02 , 1 ,\n");
        Files.writeString(directory.resolve("dates"), "6,,,1/2/2024,\n7,,,2023-02-30,\n");
        Files.writeString(directory.resolve("stray quote"), "8,\"a\"b,,,\n" + SAMPLE + "9,\"open");
        Files.writeString(directory.resolve("utf-16"), SAMPLE, UTF_16);
        Files.writeString(directory.resolve("utf-16 without a mark"), SAMPLE, UTF_16LE);
        try (OutputStream gzip = new GZIPOutputStream(create("a.gz"));
                OutputStream deflate = new DeflaterOutputStream(create("b.deflate"))) {
            gzip.write(SAMPLE.repeat(50).getBytes(UTF_8));
            deflate.write(SAMPLE.getBytes(UTF_8));
        }
        assertSame(
                """
                (id INT, `file.name` STRING NOT NULL METADATA, s STRING, ok BOOLEAN, dt DATE,
                amount DECIMAL(5, 2))""",
                ", 'csv.ignore-parse-errors' = 'false'",
                "SELECT *, id + 1 FROM csv_in");
    }

    @Test
    void partitionsAndMetadataBesideSomeOfTheColumns() throws Exception {
        for (String folder : List.of("n=1/p=a", "n=2/p=é", "n=2/p=x%2Fy")) {
            Path file = Files.createDirectories(directory.resolve(folder)).resolve("part");
            Files.writeString(file, "# comment\n1;bad;'a;b'\n٢;bad;-\n".repeat(3000));
        }
        String table =
                """
                (p STRING, id INT, unread DATE, n INT, s STRING, `file.size` BIGINT NOT NULL METADATA,
                `file.modification-time` TIMESTAMP_LTZ(3) NOT NULL METADATA) PARTITIONED BY (n, p)""";
        String options =
                """
                , 'csv.field-delimiter' = ';', 'csv.quote-character' = '''', 'csv.null-literal' = '-',
                'csv.allow-comments' = 'true'""";
        assertSame(
                table,
                options,
                "SELECT s, p, id + n, `file.size`, `file.modification-time` FROM csv_in");
    }

    @Test
    void aBadRecordFailsTheJobWithItsLineNumber() throws Exception {
        Files.writeString(directory.resolve("in"), "1,a\n2,b\n3,\"c\"d\n4,e\n");
        Recording sink = new Recording();

        assertThat(failure(MILLRACE, sink)).isEqualTo(failure(STOCK, new Recording()));
        assertThat(Text.changes(sink)).containsExactly("+I (2, 'a')", "+I (3, 'b')");
    }

    private String failure(Engine engine, Recording sink) throws Exception {
        String query = "SELECT id + 1, s FROM csv_in";
        Session session = session(engine, "(id INT, s STRING)", "");
        FileTables.assertNativeCodecs(session, query);
        try (Job job = session.start(query, sink)) {
            Throwable failure = job.awaitFailure().orElseThrow();
            assertThat(failure).hasStackTraceContaining("line: 3,");
            return Text.rootCause(failure);
        }
    }

    private OutputStream create(String name) throws Exception {
        return Files.newOutputStream(directory.resolve(name));
    }

    private void assertSame(String table, String options, String query) throws Exception {
        Session session = session(MILLRACE, table, options);
        FileTables.assertNativeCodecs(session, query);
        List<String> stock = Text.changes(session(STOCK, table, options).run(query));
        assertThat(stock).isNotEmpty();
        Comparison.BAG.assertSame(stock, Text.changes(session.run(query)));
    }

    private Session session(Engine engine, String table, String options) {
        return new Session(engine)
                .setUp(FileTables.table("csv_in", table, "csv", directory, options));
    }
}
