package millrace.tests.formats;

import static millrace.tests.formats.FormatComparison.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The codec of CSV messages against Flink's. */
class CsvTest {
    private static final int MUTATIONS = Integer.getInteger("formats.mutations", 400);

    private static final String SCALARS =
            """
            b BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INT, i64 BIGINT, f FLOAT, d DOUBLE,
            narrow DECIMAL(5, 2), wide DECIMAL(38, 10), tiny DECIMAL(18, 18), c CHAR(3), s STRING,
            v BYTES, dt DATE, t0 TIME(0), t3 TIME(3), ts TIMESTAMP(3), ts9 TIMESTAMP(9),
            ltz TIMESTAMP_LTZ(6)
            """;

    private static final String NESTED =
            """
            ints ARRAY<INT>, texts ARRAY<STRING>, flags ARRAY<BOOLEAN>,
            reals ARRAY<FLOAT>, money ARRAY<DECIMAL(20, 2)>, blobs ARRAY<BYTES>, days ARRAY<DATE>,
            times ARRAY<TIMESTAMP(6)>, r ROW<%s>
            """
                    .formatted(SCALARS);

    static Stream<Map<String, String>> dialects() {
        return Stream.of(
                Map.of(),
                Map.of("null-literal", "null", "write-bigdecimal-in-scientific-notation", "true"),
                Map.of("field-delimiter", "\\t", "allow-comments", "true", "null-literal", ""),
                Map.of("field-delimiter", ";", "quote-character", "'", "escape-character", "\\"),
                Map.of("field-delimiter", "\\u0001", "disable-quote-character", "true"),
                Map.of("escape-character", "\"", "array-element-delimiter", " "),
                Map.of("field-delimiter", "1", "quote-character", "\0", "escape-character", "a"),
                Map.of(
                        "field-delimiter", "§",
                        "quote-character", "長",
                        "escape-character", "ä",
                        "array-element-delimiter", "¦",
                        "null-literal", "∅"));
    }

    @ParameterizedTest
    @MethodSource("dialects")
    void everyTypeInEveryDialect(Map<String, String> dialect) throws Exception {
        for (String columns : List.of(SCALARS, NESTED)) {
            StockFormat format = format(columns, dialect);
            FormatComparison comparison = new FormatComparison(format);
            List<byte[]> written =
                    comparison
                            .assertWrites(new RandomRows(1).of(format.rowType(), 100))
                            .assertAllNative()
                            .messages();
            List<byte[]> extremes =
                    comparison
                            .assertWrites(new RandomRows(2).withExtremes().of(format.rowType(), 60))
                            .messages();
            for (boolean lenient : List.of(false, true)) {
                format.option("ignore-parse-errors", lenient);
                comparison.assertReads(written);
                comparison.assertReads(extremes);
                comparison.assertReads(Mutations.of(written, MUTATIONS / 2, 3));
            }
        }
    }

    @Test
    void whatFlinkWritesIsReadNatively() throws Exception {
        String nested = "a ARRAY<BIGINT>, r ROW<x DOUBLE, y TIMESTAMP(3), z BYTES>, " + SCALARS;
        StockFormat format = format(nested, Map.of("null-literal", "n/a"));
        FormatComparison comparison = new FormatComparison(format);
        List<RowData> rows = new RandomRows(4).of(format.rowType(), 300);
        // Flink fails on the NULL that it writes for a ROW.
        comparison.assertReads(comparison.assertWrites(rows).messages()).assertAllNative();

        StockFormat lenient = format(nested, Map.of("ignore-parse-errors", "true"));
        comparison = new FormatComparison(lenient);
        comparison.assertReads(comparison.assertWrites(rows).messages()).assertAllNative();
    }

    /** Short texts of nothing but the characters that mean something. */
    @ParameterizedTest
    @MethodSource("dialects")
    void fieldsEndWhereJacksonEndsThem(Map<String, String> dialect) throws Exception {
        List<String> pieces = new ArrayList<>(List.of(",\"\"; \n\r#n0x\0\t\1\uFEFFé".split("")));
        dialect.values().stream().filter(value -> value.length() == 1).forEach(pieces::add);
        Random random = new Random(5);
        String[] messages = new String[MUTATIONS];
        for (int i = 0; i < messages.length; i++) {
            messages[i] = "";
            for (int left = random.nextInt(10); left > 0; left--) {
                messages[i] += pieces.get(random.nextInt(pieces.size()));
            }
        }
        for (String columns : List.of("a STRING", "a STRING, b ARRAY<STRING>, c ROW<x STRING>")) {
            for (boolean lenient : List.of(false, true)) {
                new FormatComparison(
                                format(columns, dialect).option("ignore-parse-errors", lenient))
                        .assertReads(utf8(messages));
            }
        }
    }

    /** The spellings in the second column are decoded in C++, or are NULL there. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '!',
            textBlock =
                    """
                    BOOLEAN ! TRUE| True |yes|1|ｔrue|| ! ſ
                    TINYINT ! -128|128|+7| 007 |-|+-1|1.0|1e1|| ! ٣
                    BIGINT ! 9223372036854775807|9223372036854775808|-0|12345678|1 2|1_000| ! １２
                    DOUBLE ! 1e400|-0|NaN|-Infinity|inf|0x1p3|1d| .5 |1.|1e|| ! １
                    FLOAT ! 1.00000017881393432617187499|1e-46|3f|nan| ! ٣
                    DECIMAL(4, 2) ! 1.005|-.5|+1.|1E1|99.995|1e-9| 1|1 000|| ! ٣
                    DATE ! 2024-02-29|2024-1-2|0001-01-01|01/02/2024|2.1.2024| 2024-01-02|| \
                    ! 2023-02-30|1582-10-10|1500-02-29|0000-01-01|2024-+1-02|2024-13-01|2011-12-30
                    TIME(2) ! 01:02|23:59:59.999999999|24:00|1:02:03|01:02:60|| ! 01:02:03.|01:02:3
                    TIMESTAMP(3) \
                    ! 2024-02-30 01:02:03|2024-12-31 24:00:00| 2024-01-02 03:04:05.123456789 \
                    |2024-01-02 03:04:5.|2024-01-02T03:04:05|2024-01-02 03:04|2024-01-02|2024-01-02 03:04:05Z|| \
                    ! 2024-01-02 03:04:05.|+12024-01-02 03:04:05|0000-01-01 00:00:00\
                    |2024-01-02 03:04:05.1234567891|2024-01-02 24:00:01|2024-01-32 00:00:00
                    TIMESTAMP_LTZ(3) ! 2024-01-02 03:04:05.1Z|2024-01-02 03:04:05|2024-01-02 03:04:05z \
                    ! 2024-01-02 03:04:05.Z
                    BYTES ! QQ==| QUI= |QR==|| ! QQ|Q Q==|QQ==QQ==|QUJD QUJD|-_-_
                    ARRAY<TIMESTAMP(3)> ! 2024-01-02 03:04:05.123;| |; ! 2024-01-02 03:04:05.1234
                    ROW<a INT, b INT> ! 1;2;3|1|;|| ! ٣;1
                    """)
    void spellings(String type, String usual, String rare) throws Exception {
        StockFormat format = new StockFormat("csv", "v " + type);
        FormatComparison comparison = new FormatComparison(format);
        List<byte[]> all = utf8((usual + "|" + rare).split("\\|"));
        for (boolean lenient : List.of(false, true)) {
            format.option("ignore-parse-errors", lenient);
            comparison.assertReads(all);
            comparison.assertReads(Mutations.of(all, MUTATIONS, 6));
        }
        comparison.assertReads(utf8(usual.split("\\|"))).assertAllNative();
    }

    @Test
    void messagesAsPeopleSendThem() throws Exception {
        StockFormat format =
                format("a INT, b STRING", Map.of("allow-comments", "true"))
                        .option("ignore-parse-errors", true);
        List<byte[]> messages =
                utf8(
                        "\uFEFF1,x\r\n",
                        "1,\"x\r\ny\" \r",
                        "#c\n\n 1,x\n2,y",
                        "1,x, ",
                        "1",
                        "",
                        "#",
                        null);
        new FormatComparison(format).assertReads(messages).assertAllNative();
    }

    @Test
    void onlyProjectedColumnsAreConvertedAndCounted() throws Exception {
        StockFormat format =
                new StockFormat("csv", "a INT, b DATE, c ARRAY<INT>, d STRING")
                        .project(new int[] {3}, new int[] {0});
        new FormatComparison(format)
                .assertReads(utf8("1,bad,bad,x", "1,bad", "1", "bad,,,x", "1,,,x,y"))
                .assertAllNative();
    }

    /** Jackson reads 4,000 characters at a time, and fails on some sound messages of that size. */
    @Test
    void longTextsAndArrays() throws Exception {
        StockFormat format = new StockFormat("csv", "a ARRAY<INT>, s STRING");
        FormatComparison comparison = new FormatComparison(format);
        List<RowData> rows = new ArrayList<>();
        List<byte[]> bare = new ArrayList<>(utf8("\uFEFF,ä"));
        for (int size = 3990; size < 4005; size++) {
            String text = "x".repeat(size) + "😀\"ä";
            int[] numbers = IntStream.range(0, size + 100).toArray();
            rows.add(GenericRowData.of(new GenericArrayData(numbers), StringData.fromString(text)));
            bare.addAll(utf8("," + text));
        }
        comparison.assertReads(comparison.assertWrites(rows).assertAllNative().messages());
        comparison.assertReads(bare);
    }

    @Test
    void aLineBreakAsDelimiterIsDeclined() {
        StockFormat format = format("a INT", Map.of("field-delimiter", "\\n"));
        assertThat(new FormatComparison(format).decoding().reason().orElse(""))
                .contains("line break");
    }

    private static StockFormat format(String columns, Map<String, String> options) {
        StockFormat format = new StockFormat("csv", columns);
        options.forEach(format::option);
        return format;
    }
}
