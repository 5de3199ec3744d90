package millrace.tests.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static millrace.tests.parquet.Outcome.type;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import millrace.tests.lake.AllTypes;
import millrace.tests.lake.Lines;
import millrace.tests.lake.Python;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.hadoop.ColumnIndexValidator;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our files against those of flink-parquet's writer, without a job. */
class ParquetWritingTest {
    @TempDir Path folder;

    private BothWriters writers(AllTypes table) {
        return new BothWriters(folder, table.type(), table.rows());
    }

    private BothWriters writers(String fields, int count, IntFunction<RowData> row) {
        return new BothWriters(
                folder, type(fields), IntStream.range(0, count).mapToObj(row).toList());
    }

    private static void assertAlike(StoredFile ours, StoredFile stock) throws Exception {
        ours.assertHoldsTheSameAs(stock);
        assertThat(ours.statistics()).containsExactlyElementsOf(stock.statistics());
    }

    @Test
    void allTypesHaveStocksSchemaValuesAndStatistics() throws Exception {
        BothWriters both = writers(new AllTypes(500));
        assertAlike(both.ours(), both.stock());
    }

    @Test
    void pagesHaveStocksEncodingsAndIndex() throws Exception {
        BothWriters both = writers(new AllTypes(600));
        StoredFile ours =
                both.ours(
                        spec -> {
                            spec.pageRows = 200;
                            spec.pageBytes = spec.dictionaryBytes = 64 << 20;
                        });
        StoredFile stock =
                both.stock(
                        builder ->
                                builder.withPageRowCountLimit(200)
                                        .withPageSize(64 << 20)
                                        .withDictionaryPageSize(64 << 20));
        assertAlike(ours, stock);
        assertThat(ours.pages()).containsExactlyElementsOf(stock.pages());
    }

    @Test
    void everyCodecAndVersionOfPagesKeepsTheValuesInSmallPagesAndRowGroups() throws Exception {
        BothWriters both = writers(new AllTypes(400));
        StoredFile stock = both.stock();
        List<String> codecs = List.of("uncompressed", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW");
        for (int i = 0; i < codecs.size(); i++) {
            int round = i;
            StoredFile ours =
                    both.ours(
                            spec -> {
                                spec.codec = codecs.get(round);
                                spec.version2Pages = round % 2 == 1;
                                spec.dictionary = round != 2;
                                spec.pageRows = 7 + 30 * round;
                                spec.pageBytes = 1500;
                                spec.dictionaryBytes = 300;
                                spec.rowGroupBytes = 1;
                            });
            ours.assertHoldsTheSameAs(stock);
            assertThat(ours.footer().row_groups).hasSize(4);
            assertThat(ours.footer().row_groups.get(0).columns.get(0).meta_data.codec.name())
                    .isEqualToIgnoringCase(codecs.get(round));
            assertThat(
                            ColumnIndexValidator.checkContractViolations(
                                    new LocalInputFile(ours.path())))
                    .isEmpty();
        }
    }

    @Test
    void timestampsFollowTheZoneAndTheCalendarOfJdbc() throws Exception {
        List<RowData> rows = new ArrayList<>();
        String days =
                """
                -0001-12-31 0000-02-29 1500-02-28 1582-10-04 1582-10-05 1582-10-14 1582-10-15
                1883-11-18 1899-12-31 1900-01-01 1969-12-31 2021-03-14 2021-03-28 2021-10-03
                2021-10-31 2021-11-07 2262-04-11 2800-03-26 9999-12-31
                """;
        for (String day : days.split("\\s")) {
            LocalDateTime start = LocalDateTime.parse(day + "T00:00");
            for (int step = 0; step < 96; step++) {
                var time = start.plusMinutes(15 * step).plusNanos(step % 3 * 499_999_999L);
                rows.add(GenericRowData.of(TimestampData.fromLocalDateTime(time)));
            }
        }
        TimeZone before = TimeZone.getDefault();
        try {
            for (String zone :
                    "UTC GMT-03:30 Europe/Berlin America/New_York Australia/Lord_Howe".split(" ")) {
                TimeZone.setDefault(TimeZone.getTimeZone(zone));
                for (String unit : List.of("int96", "millis", "micros", "nanos")) {
                    BothWriters both = new BothWriters(folder, type("t TIMESTAMP(9)"), rows);
                    both.options.setBoolean("parquet.write.int64.timestamp", !unit.equals("int96"));
                    both.options.set("parquet.timestamp.time.unit", unit);
                    both.utc = zone.equals("GMT-03:30") && unit.startsWith("m");
                    assertAlike(both.ours(), both.stock());
                }
            }
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    void floatsHaveStocksBoundsAndCountTheirNans() throws Exception {
        double odd = Double.longBitsToDouble(0xFFF8_0000_0000_0001L);
        BothWriters both =
                writers(
                        "zero DOUBLE, negative FLOAT, mixed DOUBLE, nan FLOAT,"
                                + " r ROW<d DOUBLE>, t TIMESTAMP(3)",
                        6,
                        i ->
                                GenericRowData.of(
                                        0.0,
                                        -0.0f,
                                        i < 2 ? odd : i - 4.0,
                                        Float.NaN,
                                        i < 2 ? null : GenericRowData.of((Object) null),
                                        TimestampData.fromEpochMillis(-1)));
        StoredFile ours = both.ours();
        StoredFile stock = both.stock();
        assertAlike(ours, stock);
        assertThat(ours.pages()).containsExactlyElementsOf(stock.pages());
        double nan = Double.NaN;
        assertThat(both.written.nanCounts).containsExactly(0, 0, 2, 6, 0, 0);
        assertThat(both.written.absentCounts).containsExactly(0, 0, 0, 0, 2, 0);
        assertThat(both.written.floatMinima).isEqualTo(new double[] {0, -0.0, -2, nan, nan, nan});
        assertThat(both.written.floatMaxima).isEqualTo(new double[] {0, -0.0, 1, nan, nan, nan});
    }

    @Test
    void longBoundsAreCutOrOmittedAsOnStock() throws Exception {
        List<byte[]> values = new ArrayList<>();
        String samples =
                """
                6162636465 7f7f7f7f7f ffffffffff 61ffffff00 61f48fbfbf f09f9880f09f9880 61ed9fbf61
                c3bfc3bfc3bf 610000000000
                """;
        for (String hex : samples.split("\\s")) {
            values.add(HexFormat.of().parseHex(hex));
        }
        values.add("x".repeat(2047).getBytes(UTF_8));
        values.add("y".repeat(2048).getBytes(UTF_8));
        List<String> fields =
                IntStream.range(0, values.size()).mapToObj(i -> "b" + i + " BYTES").toList();
        BothWriters both =
                writers(String.join(",", fields), 2, i -> GenericRowData.of(values.toArray()));
        for (int length : new int[] {1, 2, 3, 4, 2047, Integer.MAX_VALUE}) {
            assertAlike(
                    both.ours(spec -> spec.statisticsLength = length),
                    both.stock(builder -> builder.withStatisticsTruncateLength(length)));
            var chunks = StoredFile.parse(both.written.unabridgedFooter).row_groups.get(0).columns;
            assertThat(chunks)
                    .extracting(chunk -> chunk.meta_data.statistics.getMax_value())
                    .containsExactlyElementsOf(values);
        }
    }

    @Test
    void aCollectionMayHaveMoreElementsThanABatchHasRows() throws Exception {
        BothWriters both =
                writers(
                        "a ARRAY<ROW<s STRING, l ARRAY<INT>>>",
                        5,
                        i -> {
                            Object[] elements = new Object[i * 3000];
                            for (int e = 1; e < elements.length; e += 1 + e % 2) {
                                var inner = new GenericArrayData(new int[e % 3]);
                                elements[e] =
                                        GenericRowData.of(StringData.fromString("s" + e), inner);
                            }
                            return GenericRowData.of(new GenericArrayData(elements));
                        });
        assertAlike(both.ours(), both.stock());
    }

    @Test
    void snappyPagesThatDoNotShrinkAreStillSnappy() throws Exception {
        Random random = new Random(1);
        BothWriters both =
                writers(
                        "b BYTES",
                        1000,
                        i -> {
                            byte[] bytes = new byte[1000];
                            if (i < 300) {
                                random.nextBytes(bytes);
                            }
                            return GenericRowData.of((Object) bytes);
                        });
        StoredFile ours =
                both.ours(
                        spec -> {
                            spec.codec = "SNAPPY";
                            spec.pageRows = 70;
                        });
        assertAlike(ours, both.stock());
        // The zeros are compressed from the next trial on.
        assertThat(both.written.bytes).isLessThan(600_000);
    }

    @Test
    void optionsApplyToSingleColumns() throws Exception {
        BothWriters both =
                writers(
                        "s STRING, n BIGINT, few INT, plain INT",
                        5000,
                        i ->
                                GenericRowData.of(
                                        StringData.fromString("s" + (i < 1000 ? i % 9 : i)),
                                        2L * i,
                                        i % 3,
                                        i % 3));
        StoredFile ours =
                both.ours(
                        spec -> {
                            spec.pageRows = 1000;
                            spec.dictionaryBytes = 1000;
                            List.of("s", "n", "few")
                                    .forEach(c -> spec.column(c).bloomFilter = true);
                            spec.column("n").bloomDistinct = 5000L;
                            spec.column("plain").dictionary = false;
                            spec.column("plain").statistics = false;
                            spec.footer.put("a \"key\"", "välue\n");
                        });
        ours.assertHoldsTheSameAs(both.stock());
        try (ParquetFileReader reader = ours.open()) {
            assertThat(reader.getFileMetaData().getKeyValueMetaData())
                    .containsEntry("a \"key\"", "välue\n");
            var chunks = reader.getRowGroups().get(0).getColumns();
            BloomFilter strings = reader.readBloomFilter(chunks.get(0));
            assertThat(IntStream.range(0, 5000).filter(i -> i < 9 || i >= 1000))
                    .allMatch(i -> strings.findHash(strings.hash(Binary.fromString("s" + i))));
            BloomFilter numbers = reader.readBloomFilter(chunks.get(1));
            assertThat(IntStream.range(0, 5000))
                    .allMatch(i -> numbers.findHash(numbers.hash(2L * i)));
            assertThat(
                            IntStream.range(0, 5000)
                                    .filter(i -> numbers.findHash(numbers.hash(2L * i + 1))))
                    .hasSizeLessThan(100);
            assertThat(reader.readBloomFilter(chunks.get(2))).isNull();
            assertThat(chunks.get(2).hasDictionaryPage()).isTrue();
            assertThat(chunks.get(3).hasDictionaryPage()).isFalse();
            assertThat(chunks.get(3).getStatistics().isEmpty()).isTrue();
        }
    }

    @Test
    void pyarrowAndDuckDbReadOurFiles() throws Exception {
        AllTypes table = new AllTypes(300).tameTimes();
        BothWriters both = writers(table);
        both.options.setBoolean("parquet.write.int64.timestamp", true);
        both.options.set("parquet.timestamp.time.unit", "nanos");
        StoredFile first = both.ours(spec -> spec.codec = "SNAPPY");
        StoredFile second =
                both.ours(
                        spec -> {
                            spec.codec = "ZSTD";
                            spec.version2Pages = true;
                            spec.pageRows = 37;
                            spec.rowGroupBytes = 1;
                            spec.column("c_string").bloomFilter = true;
                        });
        String script =
                """
                import duckdb, pyarrow.parquet as pq
                for path in args:
                    emit(pq.read_table(path, page_checksum_verification=True))
                    emit(duckdb.read_parquet(path).to_arrow_table())
                """;
        List<String> lines = Python.run(script, first.path(), second.path());
        assertThat(lines).hasSize(4 * 300);
        for (int start = 0; start < lines.size(); start += 300) {
            Lines.assertSame(table.lines(), lines.subList(start, start + 300));
        }
    }
}
