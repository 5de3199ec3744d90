package millrace.tests.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.tests.formats.RandomRows;
import millrace.tests.formats.StockFormat;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files with a message on each line are read and written as on stock, in any format. */
class LineFormatsTest {
    private static final String COLUMNS =
            "id INT, b BOOLEAN, s STRING, v BYTES, ts TIMESTAMP(6), r ROW<d DOUBLE, a ARRAY<DATE>>";

    @TempDir Path directory;

    /** Unlike those of CSV, these files end at the same lines as stock's. */
    @ParameterizedTest
    @ValueSource(strings = {"json", "debezium-json"})
    void partitionsOfSmallFiles(String format) throws Exception {
        StockFormat stock = new StockFormat(format, COLUMNS);
        SerializationSchema<RowData> encoder = stock.openEncoder();
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (RowData row : new RandomRows(1).withChanges().of(stock.rowType(), 2000)) {
            lines.writeBytes(encoder.serialize(row));
            lines.write('\n');
        }
        if (!format.equals("json")) {
            String update = "{\"op\":\"u\",\"before\":{\"id\":1},\"after\":{\"id\":2}}\r\n";
            lines.writeBytes(update.repeat(3000).getBytes(UTF_8));
        }
        Files.write(directory.resolve("in"), lines.toByteArray());

        assertSameCopy(
                format,
                "",
                "(%s, origin STRING) PARTITIONED BY (b)".formatted(COLUMNS),
                ", 'sink.rolling-policy.file-size' = '50 kb'",
                "(%s, `file.name` STRING NOT NULL METADATA)".formatted(COLUMNS),
                "SELECT id / 2, b, s, v, ts, r, `file.name` FROM file_in");
    }

    /** The codecs learn the charset from the lines that Flink's handle. */
    @Test
    void rawLines() throws Exception {
        String text = "plain\n\n中文\r\n\r\n" + "長".repeat(200_000) + "\r\r\nlast";
        Path partition = Files.createDirectories(directory.resolve("in/p=7"));
        Files.writeString(partition.resolve("lines"), text.repeat(3), Charset.forName("GBK"));
        String options = ", 'raw.charset' = 'GBK'";

        assertSameCopy(
                "raw",
                options,
                "(line STRING)",
                options,
                "(p INT, line STRING) PARTITIONED BY (p)",
                "SELECT CONCAT(line, CAST(p AS STRING)) FROM file_in");
    }

    @Test
    void aFormatWithoutACodecIsARowEdge() {
        Session session =
                new Session(MILLRACE)
                        .setUp(FileTables.table("t", "(id INT)", "foreign", directory, ""));

        assertThat(session.explain("INSERT INTO t SELECT id + 1 FROM t").rowEdges())
                .hasSize(2)
                .allMatch(edge -> edge.contains("the format foreign has no native codec"));
    }

    private void assertSameCopy(
            String format,
            String sourceOptions,
            String sink,
            String sinkOptions,
            String source,
            String query)
            throws Exception {
        for (Engine engine : List.of(STOCK, MILLRACE)) {
            Path in = directory.resolve("in");
            Path out = directory.resolve(engine.name());
            Session session =
                    new Session(engine)
                            .setUp(
                                    FileTables.table("file_in", source, format, in, sourceOptions),
                                    FileTables.table("file_out", sink, format, out, sinkOptions));
            try (Job job = FileTables.startInsert(session, "INSERT INTO file_out " + query)) {
                job.awaitEnd();
            }
        }
        assertThat(written(STOCK)).hasSizeGreaterThan(10);
        Comparison.CHANGELOG.assertSame(written(STOCK), written(MILLRACE));
    }

    private List<String> written(Engine engine) throws Exception {
        Map<String, List<String>> parts =
                FileTables.partsByFolder(directory.resolve(engine.name()));
        return List.of(parts.toString().split("\n", -1));
    }
}
