package millrace.tests.files;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.TimeZone;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.lake.AllTypes;
import millrace.tests.lake.Lines;
import millrace.tests.lake.Python;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values of all types pass through Parquet between stock Flink, Millrace, pyarrow and DuckDB. */
@Isolated("changes the JVM's zone")
class ParquetTypesTest {
    private static final String INT64 = ", 'parquet.write.int64.timestamp' = 'true'";
    private static final String QUERY = "SELECT * FROM parquet_in WHERE id >= 0";

    @TempDir Path directory;

    private final AllTypes types = new AllTypes(300).after1970();

    @Test
    void theEnginesAgreeWithEachOtherAndWithPython() throws Exception {
        types.tameTimes();
        assertSameBothWays("");

        String script =
                """
                import duckdb, pyarrow.parquet as pq
                def duck(folder):
                    return duckdb.sql(f"SELECT * FROM read_parquet('{folder}/*')").arrow().read_all()
                emit(pq.read_table(args[0]))
                print()
                emit(duck(args[0]))
                print()
                emit(duck(args[1]))
                """;
        String[] tables =
                String.join("\n", Python.run(script, folder(MILLRACE), folder(STOCK)))
                        .split("\n\n");
        Lines.assertSame(types.lines(), tables[0].lines().toList());
        // DuckDB cuts INT96 to microseconds.
        Lines.assertSame(tables[2].lines().toList(), tables[1].lines().toList());
    }

    @Test
    void theLimitsOfTimeInAZoneWithSummerTime() throws Exception {
        types.only("c_date", "c_timestamp3", "c_timestamp9", "c_ltz6", "c_array_row");
        assertSameInZone("America/Sao_Paulo", "");
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({
        "UTC, false, , gzip",
        "Asia/Kolkata, true, , zstd",
        "Asia/Kolkata, false, millis, uncompressed",
        "Europe/Berlin, false, micros, lz4_raw",
        "Europe/Berlin, true, nanos, snappy"
    })
    void zonesUnitsAndCodecs(String zone, boolean utc, String unit, String codec) throws Exception {
        String options =
                ", 'parquet.utc-timezone' = '%s', 'parquet.compression' = '%s'"
                        .formatted(utc, codec);
        if (unit != null) {
            // Flink cannot read a nested timestamp from INT64.
            types.tameTimes().without("c_array_row");
            options += INT64 + ", 'parquet.timestamp.time.unit' = '%s'".formatted(unit);
        }
        assertSameInZone(zone, options);
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "pq.write_table(table, out, row_group_size=70, store_decimal_as_integer=True)",
                "pq.write_table(table, out, use_dictionary=False, compression='zstd',"
                        + " data_page_size=100, use_deprecated_int96_timestamps=True)",
                "duckdb.sql(f\"COPY (SELECT * FROM rows) TO '{out}' (FORMAT parquet)\")"
            })
    void whatOthersWrite(String write) throws Exception {
        types.tameTimes().without("c_array_row", "c_multiset", "c_time0", "c_time3");
        write(STOCK, "");
        Path other = Files.createDirectory(directory.resolve("other"));
        Python.run(
                """
                import duckdb, pyarrow.parquet as pq
                table = rows = pq.read_table(args[0])
                out = args[1] + "/file"
                """
                        + write,
                folder(STOCK),
                other);

        Comparison.CHANGELOG.assertSame(read(STOCK, other, ""), read(MILLRACE, other, ""));
    }

    private void assertSameInZone(String zone, String options) throws Exception {
        TimeZone usual = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try {
            assertSameBothWays(options);
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    private void assertSameBothWays(String options) throws Exception {
        write(STOCK, options);
        write(MILLRACE, options);

        List<String> expected = read(STOCK, folder(STOCK), options);
        Comparison.CHANGELOG.assertSame(expected, read(STOCK, folder(MILLRACE), options));
        Comparison.CHANGELOG.assertSame(expected, read(MILLRACE, folder(STOCK), options));
        ParquetMetadata stock = footer(STOCK);
        ParquetMetadata ours = footer(MILLRACE);
        assertThat(ours.getFileMetaData().getSchema().toString())
                .isEqualTo(stock.getFileMetaData().getSchema().toString());
        assertThat(statistics(ours)).containsExactlyElementsOf(statistics(stock));
    }

    private void write(Engine engine, String options) throws Exception {
        Session session =
                new Session(engine)
                        .setUp(types.ddl("t"), table("parquet_out", folder(engine), options));
        String insert = "INSERT INTO parquet_out SELECT * FROM t WHERE id >= 0";
        ParquetFiles.insert(session, insert);
        ParquetFiles.assertWrittenBy(engine, folder(engine));
    }

    private List<String> read(Engine engine, Path folder, String options) throws Exception {
        Session session = new Session(engine).setUp(table("parquet_in", folder, options));
        return Lines.of(ParquetFiles.read(session, QUERY, folder));
    }

    private String table(String name, Path folder, String options) {
        return ParquetFiles.table(name, "(" + types.columns() + ")", folder, options);
    }

    private Path folder(Engine engine) {
        return directory.resolve(engine.name());
    }

    private ParquetMetadata footer(Engine engine) throws Exception {
        List<Path> files = ParquetFiles.committed(folder(engine));
        assertThat(files).hasSize(1);
        return ParquetFiles.footer(files.get(0));
    }

    private static List<String> statistics(ParquetMetadata footer) {
        assertThat(footer.getBlocks()).hasSize(1);
        List<String> lines = new ArrayList<>();
        for (ColumnChunkMetaData column : footer.getBlocks().get(0).getColumns()) {
            Statistics<?> statistics = column.getStatistics();
            lines.add(
                    "%s: %s, %d values, %d NULLs, %s"
                            .formatted(
                                    column.getPath(),
                                    column.getCodec(),
                                    column.getValueCount(),
                                    statistics.getNumNulls(),
                                    bounds(statistics)));
        }
        return lines;
    }

    private static String bounds(Statistics<?> statistics) {
        HexFormat hex = HexFormat.of();
        return statistics.hasNonNullValue()
                ? hex.formatHex(statistics.getMinBytes())
                        + " to "
                        + hex.formatHex(statistics.getMaxBytes())
                : "no bounds";
    }
}
