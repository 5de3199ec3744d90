package millrace.tests.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import millrace.columnar.Conventions;
import millrace.columnar.FileRequest;
import millrace.columnar.ParquetScan;
import millrace.tests.lake.AllTypes;
import millrace.tests.lake.Lines;
import millrace.tests.lake.Python;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The native reader against flink-parquet's and pyarrow's, without a job. */
class ReadingValuesTest {
    /** Writes the rows of one file in many ways, and prints them. */
    private static final String REWRITE =
            """
            import duckdb, pyarrow as pa, pyarrow.parquet as pq
            table = pq.read_table(args[0] + "/source")
            emit(table)
            def write(name, **options):
                pq.write_table(table, args[0] + "/" + name, row_group_size=170, write_batch_size=16,
                               data_page_size=200, **options)
            def leaves(**encodings):
                schema = pq.read_metadata(args[0] + "/plain").schema
                return {c.path: encodings[c.physical_type] for c in map(schema.column, range(len(schema)))
                        if c.physical_type in encodings}
            write("plain", use_dictionary=False, compression="none", use_deprecated_int96_timestamps=True)
            write("default")
            write("overflow", dictionary_pagesize_limit=100, compression="gzip", store_decimal_as_integer=True)
            write("v2", data_page_version="2.0", compression="zstd")
            write("lz4", compression="lz4")
            write("brotli", compression="brotli")
            write("delta", use_dictionary=False, data_page_version="2.0", column_encoding=leaves(
                INT32="DELTA_BINARY_PACKED", INT64="DELTA_BINARY_PACKED", BOOLEAN="RLE",
                BYTE_ARRAY="DELTA_BYTE_ARRAY", FIXED_LEN_BYTE_ARRAY="DELTA_BYTE_ARRAY"))
            write("split", use_dictionary=False, column_encoding=leaves(
                BYTE_ARRAY="DELTA_LENGTH_BYTE_ARRAY", **dict.fromkeys(
                    ["INT32", "INT64", "FLOAT", "DOUBLE", "FIXED_LEN_BYTE_ARRAY"], "BYTE_STREAM_SPLIT")))
            for version in "v1", "v2":
                duckdb.sql(f"COPY (FROM read_parquet('{args[0]}/default'))"
                           f" TO '{args[0]}/duck{version}'"
                           f" (FORMAT parquet, PARQUET_VERSION {version})")
            """;

    private static final AllTypes OWN =
            new AllTypes(600)
                    .with("c_array_map", "ARRAY<MAP<INT NOT NULL, ROW<a ARRAY<INT>, b STRING>>>")
                    .with("c_deep", "ARRAY<ROW<a ARRAY<ROW<x INT NOT NULL, y ARRAY<BYTES>>>>>")
                    .with("c_required_row", "ROW<a ARRAY<INT> NOT NULL, b DATE> NOT NULL")
                    .with("c_rows_in_arrays", "ARRAY<ARRAY<ROW<a INT, b STRING>>>");

    private static final AllTypes FOREIGN =
            new AllTypes(400)
                    .tameTimes()
                    .without("c_timestamp9", "c_ltz9", "c_multiset", "c_time0", "c_time3");

    @TempDir static Path folder;
    private static List<String> foreignLines;

    @BeforeAll
    static void writeForeignFiles() throws Exception {
        FlinkFiles.write(
                folder.resolve("source"),
                FOREIGN.type(),
                FOREIGN.rows(),
                true,
                "write.int64.timestamp=true",
                "timestamp.time.unit=micros");
        foreignLines = Python.run(REWRITE, folder);
    }

    /**
     * Reads each column by itself. Where Flink fails we must refuse. Returns how many we read, and
     * fails if we refuse one that Flink reads, unless it is among {@code mayRefuse}.
     */
    private static int compare(Path file, RowType type, boolean utc, String... mayRefuse)
            throws IOException {
        int read = 0;
        for (RowType.RowField field : type.getFields()) {
            RowType one = new RowType(List.of(field));
            Conventions conventions = utc ? Conventions.FLINK_UTC : Conventions.FLINK_LOCAL;
            Outcome stock = Outcome.ofFlink(file, one, utc);
            String what = field + " of " + file.getFileName() + ": " + stock.failure();
            if (ParquetScan.refusal(one, conventions).isPresent()) {
                assertThat(stock.failure()).as(what).isNotNull();
                continue;
            }
            Outcome ours = Outcome.ofMillrace(file, one, conventions);
            if (ours.failure() == null) {
                assertThat(stock.failure()).as(what).isNull();
                assertThat(ours.rows()).as(what).isNotEmpty().isEqualTo(stock.rows());
                read++;
            } else if (stock.failure() == null) {
                assertThat(mayRefuse).as(ours.failure().toString()).contains(field.getName());
            }
        }
        return read;
    }

    @Test
    void readsFlinksFilesAsFlinkDoes() throws IOException {
        Path file = FlinkFiles.write(folder.resolve("flink"), OWN.type(), OWN.rows(), true);
        assertThat(compare(file, OWN.type(), true)).isGreaterThan(30);
        // That column has the year 0.
        assertThat(compare(file, OWN.type(), false, "c_timestamp0")).isGreaterThan(28);
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "compression=zstd enable.dictionary=false",
                "compression=gzip writer.version=PARQUET_2_0",
                "write.int64.timestamp=true timestamp.time.unit=millis",
                "write.int64.timestamp=true timestamp.time.unit=micros"
            })
    void readsWhatFlinksOptionsGive(String options, @TempDir Path own) throws IOException {
        Path file =
                FlinkFiles.write(
                        own.resolve("f"), OWN.type(), OWN.rows(), true, options.split(" "));
        assertThat(compare(file, OWN.type(), true))
                .isGreaterThan(options.contains("2_0") ? 10 : 30);
    }

    @Test
    void readsOthersFilesAsFlinkDoes() throws IOException {
        for (String name : "plain default overflow v2 lz4 duckv1".split(" ")) {
            assertThat(compare(folder.resolve(name), FOREIGN.type(), true)).isGreaterThan(20);
        }
        for (String name : "delta split duckv2".split(" ")) {
            assertThat(compare(folder.resolve(name), FOREIGN.type(), true)).isGreaterThan(7);
        }
        assertThat(compare(folder.resolve("brotli"), Outcome.type("id INT"), true)).isZero();
    }

    @Test
    void readsAllEncodingsAsPyarrowDoes() throws IOException {
        RowType type = FOREIGN.type();
        var converter =
                DataStructureConverters.getConverter(TypeConversions.fromLogicalToDataType(type));
        converter.open(getClass().getClassLoader());
        try (ParquetScan scan = new ParquetScan(type, "true", 64, Conventions.DELTA)) {
            for (String name :
                    "plain default overflow v2 lz4 brotli delta split duckv1 duckv2".split(" ")) {
                Outcome ours =
                        Outcome.ofMillrace(
                                scan,
                                folder.resolve(name),
                                type,
                                new FileRequest(Outcome.byName(type)),
                                row -> Lines.of((Row) converter.toExternal(row)));
                assertThat(ours.failure()).as(name).isNull();
                Lines.assertSame(foreignLines, ours.rows());
            }
        }
    }

    @Test
    @Tag("long")
    void takesOtherTypesOnlyWhereFlinkDoes() throws IOException {
        List<String> types =
                List.of(
                        "BOOLEAN",
                        "TINYINT",
                        "SMALLINT",
                        "BIGINT",
                        "DOUBLE",
                        "TIME(3)",
                        "STRING",
                        "BYTES",
                        "TIMESTAMP(0)",
                        "DECIMAL(9, 4)",
                        "DECIMAL(18, 1)",
                        "DECIMAL(38, 0)",
                        "ARRAY<BIGINT>",
                        "ROW<A TINYINT, b BYTES>",
                        "MAP<BYTES, BIGINT>");
        List<String> columns =
                List.of(
                        "c_int",
                        "c_float",
                        "c_bytes",
                        "c_decimal5",
                        "c_timestamp3",
                        "c_array",
                        "c_row",
                        "c_map",
                        "C_BIGINT");
        int read = 0;
        for (String type : types) {
            RowType wanted = Outcome.type(String.join(" " + type + ", ", columns) + " " + type);
            for (String name : List.of("plain", "overflow")) {
                // Flink makes something of any group's first leaf, and an array of any column.
                List<String> odd = type.startsWith("ARRAY") ? columns : columns.subList(5, 8);
                read += compare(folder.resolve(name), wanted, true, odd.toArray(String[]::new));
            }
        }
        assertThat(read).isGreaterThan(45);
    }

    @Test
    void shiftsTimestampsByTheZoneAndCalendarOfTheJvm() throws IOException {
        RowType type = Outcome.type("t TIMESTAMP(9)");
        Random random = new Random(1);
        List<RowData> rows = new ArrayList<>();
        for (int year : new int[] {2, 1000, 1582, 1899, 1900, 1916, 1969, 2021, 2037, 2600, 9998}) {
            for (int hours = 0; hours < 8760; hours += 1 + random.nextInt(30)) {
                LocalDateTime time = LocalDateTime.of(year, 3, 9, 0, 7).plusHours(hours);
                time = time.withNano(year > 1970 ? random.nextInt(1_000_000_000) : 0);
                rows.add(GenericRowData.of(TimestampData.fromLocalDateTime(time)));
            }
        }
        Path file = FlinkFiles.write(folder.resolve("times"), type, rows, true);
        TimeZone original = TimeZone.getDefault();
        try {
            for (String zone : List.of("UTC", "America/New_York", "Australia/Lord_Howe", "GMT+5")) {
                TimeZone.setDefault(TimeZone.getTimeZone(zone));
                assertThat(compare(file, type, false)).as(zone).isOne();
            }
        } finally {
            TimeZone.setDefault(original);
        }
    }
}
