package millrace.tests.formats;

import static millrace.tests.formats.FormatComparison.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.runtime.lines.FlinkLine;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryMapData;
import org.apache.flink.table.runtime.typeutils.ArrayDataSerializer;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.VarCharType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The format {@code json} against Flink's. */
class JsonTest {
    static final String WITHOUT_DECIMALS =
            "b BOOLEAN, i8 TINYINT, i16 SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE, c CHAR(3),"
                    + " s STRING, y BYTES, dt DATE, tm TIME(3), t3 TIMESTAMP(3), t9 TIMESTAMP(9),"
                    + " z TIMESTAMP_LTZ(6), ym INTERVAL YEAR TO MONTH, ds INTERVAL DAY TO SECOND,"
                    + " a ARRAY<ARRAY<DOUBLE>>, m MAP<STRING, ARRAY<STRING>>, ms MULTISET<STRING>,"
                    + " `a \"long\" name, of more than 32 bytes: é😀` ROW<x INT, r ROW<s STRING>>,"
                    + " ar ARRAY<ROW<b BOOLEAN, y BYTES, t TIMESTAMP(9), dt DATE, f FLOAT,"
                    + " r ROW<i8 TINYINT, m MAP<STRING, SMALLINT>>>>";
    static final String ALL_TYPES =
            WITHOUT_DECIMALS
                    + ", n DECIMAL(10, 2), w DECIMAL(38, 18), u DECIMAL(20, 0),"
                    + " an ARRAY<ROW<n DECIMAL(9, 9), w DECIMAL(30, 3)>>";

    private static final String PARSER = "decode.json-parser.enabled";
    private static final String TIMESTAMPS = "timestamp-format.standard";

    /**
     * Jackson takes 0xFF in a name for padding if it has seen the rest of that name, so two of
     * Flink's decoders need not agree. And Flink takes minutes over a decimal with a huge exponent.
     */
    private static final Pattern NO_ORACLE = Pattern.compile("\\xFF|[eE][-+]?\\d{5}");

    /** For each type, spellings that are decoded natively, if Flink takes them at all. */
    private static final Map<String, String> SPELLINGS =
            Map.of(
                    "BOOLEAN",
                    "true|false|'true'|' TRUE '|'False'|'yes'|''|1|0|1.5",
                    "TINYINT",
                    "-128|127|128|-0|'12'|' +012 '|'128'|''|true",
                    "INT",
                    "2147483647|2147483648|-2147483648|'-7'|'+-7'|'1.0'|1.9|-1.9|1e3|1E-3|2147483647.5"
                            + "|2147483647.0|01|-|+1|1.|'0x1'",
                    "BIGINT",
                    "1234567|12345678|-123456789|123456789012345|1234567890123456|1.7e12|1e19"
                            + "|9223372036854775807|9223372036854775808|-9223372036854775808"
                            + "|'9223372036854775807'|012345678|123456789.5|123456789e1",
                    "FLOAT",
                    "0.1|-0|-0.0|1e39|1e-50|-1e-999|16777217|1.00000017881393432617187499|'1.5f'",
                    "DOUBLE",
                    "-1.25E+2|-0|-0.0|-0e5|1e999|-1e-999|123456789012345678901234567890|'NaN'|' 1d '"
                            + "|'-Infinity'|'0x1p3'|'-0'|NaN|.5|''",
                    "DECIMAL(5, 2)",
                    "1E+2|-1.005|999.994|999.995|1000|5e-3|5e-4|0e999|1e999|-0.0|'1.5'|' 1.5 '|'+.5'"
                            + "|'1e2'|'x'|true",
                    "STRING",
                    "''|' é€😀'|'\\'\\\\\\/\\t\\u00e9\\ud83d\\ude00\\u0000'|0|-0|12|-0.0|1.50|1e2|1E-7"
                            + "|100.0|0.000|1200e-1|12345678901234567890123|true|false|{}|[ ]"
                            + "|{ 'b' : [1.0, -0, 2e10, null, {}], 'a\\u0041\\n':'\\/\\u001f😀,' }|['a,']",
                    "BYTES",
                    "''|'AA=='|'AAE='|'AAEC'|'AB=='|'+\\/8='|'AA'|'A==='|'-_8='",
                    "MAP<STRING, INT>",
                    "{}|{'k':1,'j':null,'k':3}|{'\\ud83d\\ude00':'1','\\u0000':2,'':3}|{'k':}");

    private static final String ODD_VALUES =
            "{'a':1,'a':2}|[]|[1,]|[null]|1e999|[1e999]|1e1000|'\t'|'\\ud83d'|'\\ude00'|'\\q'|'١'"
                    + "|'AA== AA=='|'1000'|1.0|0.99999999999999999999|9007199254740993.0|TRUE|nul"
                    + "|'2000-02-29'|'1900-02-29'|'2000-1-1'|'0000-01-01'|'+10000-01-01'|'2000/01/01'"
                    + "|'24:00:00'|'01:02'|'01:02:03.999'|'01:02:60'|'2020-01-01 00:00'"
                    + "|'2020-01-01T00:00'|'2020-01-01T00:00Z'|'2020-01-01t00:00:01z'"
                    + "|'2020-01-01 00:00:01.'|'2020-01-01 00:00:01.5Z'|'2020-01-01T00:00:01+01:00'"
                    + "|'2020-02-30 00:00:01'|'2020-01-01 00:00:01.0123456789'";

    /** Single quotes stand for double ones. */
    static List<byte[]> json(String... messages) {
        return utf8(
                Arrays.stream(messages)
                        .map(text -> text == null ? null : text.replace('\'', '"'))
                        .toArray(String[]::new));
    }

    static List<byte[]> damaged(List<byte[]> messages, int count, long seed) {
        return Mutations.of(messages, count, seed).stream()
                .filter(
                        it ->
                                !NO_ORACLE
                                        .matcher(new String(it, StandardCharsets.ISO_8859_1))
                                        .find())
                .toList();
    }

    @Test
    void writesAndReadsAllTypesUnderAllOptions() throws Exception {
        compareAllTypes(8, 100, 500);
    }

    @Test
    @Tag("long")
    void writesAndReadsManyRows() throws Exception {
        compareAllTypes(24, 300, 2000);
    }

    private static void compareAllTypes(int setUps, int rows, int mutations) throws Exception {
        for (int i = 0; i < setUps; i++) {
            StockFormat format =
                    withOptions(
                                    new StockFormat(
                                            "json", i % 4 < 2 ? ALL_TYPES : WITHOUT_DECIMALS),
                                    i)
                            .option(PARSER, i % 2 == 0)
                            .option("fail-on-missing-field", i % 8 == 0 || i % 8 == 3);
            FormatComparison comparison = new FormatComparison(format);
            List<byte[]> written =
                    comparison
                            .assertWrites(new RandomRows(i).of(format.rowType(), rows))
                            .assertAllNative()
                            .messages();
            comparison.assertReads(written).assertAllNative();
            comparison.assertReads(damaged(written, mutations, i));
            List<RowData> extremes = new RandomRows(i).withExtremes().of(format.rowType(), rows);
            comparison.assertReads(comparison.assertWrites(extremes).messages());
        }
    }

    /** The options that all JSON formats have, each value within the first eight set-ups. */
    static StockFormat withOptions(StockFormat format, int setUp) {
        return format.option(TIMESTAMPS, setUp % 3 == 1 ? "ISO-8601" : "SQL")
                .option("encode.decimal-as-plain-number", setUp % 5 % 2 == 1)
                .option("encode.ignore-null-fields", setUp % 7 % 3 == 2)
                .option("ignore-parse-errors", setUp % 8 >= 4)
                .option("map-null-key.mode", List.of("FAIL", "DROP", "LITERAL").get(setUp % 3))
                .option("map-null-key.literal", "no \"key\"");
    }

    @Test
    void readsWhatProducersSpellDifferently() throws Exception {
        for (Map.Entry<String, String> entry : SPELLINGS.entrySet()) {
            for (StockFormat format : decodersOf(entry.getKey())) {
                new FormatComparison(format)
                        .assertReads(values(entry.getValue()))
                        .assertAllNative();
            }
        }
        StockFormat iso = new StockFormat("json", "v TIMESTAMP(3)").option(TIMESTAMPS, "ISO-8601");
        new FormatComparison(iso).assertReads(values("'2020-01-01T00:00'")).assertAllNative();
    }

    @Test
    void readsAnyValueForAnyTypeAsFlinkDoes() throws Exception {
        List<byte[]> messages =
                values(ODD_VALUES + "|null|" + String.join("|", SPELLINGS.values()));
        List<String> types = new ArrayList<>(SPELLINGS.keySet());
        types.addAll(
                List.of("SMALLINT", "DATE", "TIME", "TIMESTAMP", "TIMESTAMP_LTZ", "ARRAY<STRING>"));
        for (String type : types) {
            for (StockFormat format : decodersOf(type)) {
                assertThat(new FormatComparison(format).assertReads(messages).natively())
                        .isPositive();
                format.option("ignore-parse-errors", true).option(TIMESTAMPS, "ISO-8601");
                assertThat(new FormatComparison(format).assertReads(messages).natively())
                        .isPositive();
            }
        }
    }

    /** A DECIMAL anywhere changes how Flink reads the numbers of other fields. */
    private static List<StockFormat> decodersOf(String type) {
        return Stream.of("v " + type, "v " + type + ", n DECIMAL")
                .flatMap(
                        columns ->
                                Stream.of(true, false)
                                        .map(
                                                on ->
                                                        new StockFormat("json", columns)
                                                                .option(PARSER, on)))
                .toList();
    }

    private static List<byte[]> values(String spellings) {
        return json(
                Arrays.stream(spellings.split("\\|"))
                        .map(value -> "{'v':" + value + "}")
                        .toArray(String[]::new));
    }

    @Test
    void readsMessagesOfAnyLayout() throws Exception {
        List<byte[]> common =
                json(
                        null,
                        "",
                        "{}",
                        "\r\n{\n  'r' : {\n\t'x' : [ 1.5 ,\n '2' ]\r\n  } ,\n  'id': 1\n}\n",
                        "\uFEFF{'id':2}",
                        "{'ID':1,'other':{'id':[{},'\\n',-0.5e3]},'other':0,'\\u0069d':4,'s':{'a':[1.0]}}",
                        "[]",
                        " [ {'id':1} ,\n{'s':'x'} ] ",
                        "{'id':1}{'id':2}",
                        "{'id':1}\0");
        List<byte[]> odd =
                new ArrayList<>(
                        json(
                                " ",
                                "\uFEFF",
                                "null",
                                "1",
                                "[null,{'id':1}]",
                                "[{'id':1},2,{'id':'x'},{'id':3}]",
                                "{'id':1,'id':2,'s':'x','r':null}",
                                "{'id':1,\n",
                                "'s':'x'}",
                                "{'s':" + "[".repeat(100) + "]".repeat(100) + "}",
                                "{'x':" + "[".repeat(100_000),
                                "{'" + "n".repeat(60_000) + "':1}",
                                "{'s':" + "1".repeat(1001) + "}",
                                "{'r':{'x':[0" + ",0".repeat(5000) + "]}}",
                                "[{}" + ",{}".repeat(2000) + "]"));
        odd.add("{\"id\":1}".getBytes(StandardCharsets.UTF_16));
        odd.add("{\"id\":1}".getBytes(StandardCharsets.UTF_16LE));
        odd.addAll(damaged(common, 2000, 1));
        for (int i = 0; i < 4; i++) {
            FormatComparison comparison =
                    new FormatComparison(
                            new StockFormat("json", "id INT, s STRING, r ROW<x ARRAY<DOUBLE>>")
                                    .option(PARSER, i % 2 == 0)
                                    .option("ignore-parse-errors", i >= 2));
            // Flink 1.20 takes no array of rows, so the two here are left to it.
            comparison.assertReads(common).assertLeftAtMost(FlinkLine.V1_20.isRunning() ? 2 : 0);
            comparison.assertReads(odd);
        }
    }

    @Test
    void followsProjections() throws Exception {
        String columns = "id INT, n DECIMAL, r ROW<id BIGINT, s STRING, q ROW<d DOUBLE, s STRING>>";
        StockFormat whole = new StockFormat("json", columns);
        List<byte[]> written =
                new FormatComparison(whole)
                        .assertWrites(new RandomRows(1).of(whole.rowType(), 100))
                        .messages();
        int[][][] projections = {{{2}, {0}}, {}, {{2, 2, 1}, {0}, {2, 0}, {2, 1}}, {{2, 2}}};
        for (int i = 0; i < projections.length; i++) {
            for (boolean strict : List.of(true, false)) {
                FormatComparison comparison =
                        new FormatComparison(
                                new StockFormat("json", columns)
                                        .option(PARSER, i >= 2 || strict)
                                        .option("fail-on-missing-field", strict)
                                        .project(projections[i]));
                comparison.assertReads(written).assertAllNative();
                comparison.assertReads(damaged(written, 500, i));
            }
        }
        assertThat(
                        new FormatComparison(whole.project(new int[][] {{2}, {2, 0}}))
                                .decoding()
                                .reason())
                .contains("the projection has both a row and a field of it");
    }

    @Test
    void escapesAtEveryPositionOfAText() throws Exception {
        List<RowData> rows = new ArrayList<>();
        for (String special : List.of("x", "\"", "\\", "\n", "😀")) {
            for (int size = 0; size < 36; size++) {
                for (int at = 0; at <= size; at++) {
                    StringBuilder text = new StringBuilder("0123456789abcdefghijklmnopqrstuvwxyz");
                    text.setLength(size);
                    String value = text.insert(at, special).toString();
                    rows.add(GenericRowData.of(StringData.fromString(value)));
                }
            }
        }
        FormatComparison comparison = new FormatComparison(new StockFormat("json", "s STRING"));
        comparison
                .assertReads(comparison.assertWrites(rows).assertAllNative().messages())
                .assertAllNative();
    }

    @Test
    void writesNullAndRepeatedKeys() throws Exception {
        StringData key = StringData.fromString("null");
        RowData nullKey = GenericRowData.of(new GenericMapData(Collections.singletonMap(null, 1)));
        List<RowData> repeats =
                List.of(
                        GenericRowData.of(map(key, null)),
                        GenericRowData.of(map(key, key)),
                        nullKey);
        for (String mode : List.of("FAIL", "DROP", "LITERAL")) {
            FormatComparison comparison =
                    new FormatComparison(
                            new StockFormat("json", "m MAP<STRING, INT>")
                                    .option("map-null-key.mode", mode));
            assertThat(comparison.assertWrites(List.of(nullKey)).natively())
                    .isEqualTo(mode.equals("FAIL") ? 0 : 1);
            assertThat(comparison.assertWrites(repeats).left())
                    .hasSize(mode.equals("LITERAL") ? 2 : 1);
        }
    }

    private static MapData map(StringData first, StringData second) {
        return BinaryMapData.valueOf(
                new ArrayDataSerializer(VarCharType.STRING_TYPE)
                        .toBinaryArray(new GenericArrayData(new Object[] {first, second})),
                new ArrayDataSerializer(new IntType())
                        .toBinaryArray(new GenericArrayData(new Object[] {1, 2})));
    }

    @Test
    void writesFarDatesAndNumbersThatJsonLacks() throws Exception {
        List<RowData> rows = new ArrayList<>();
        for (long days : new long[] {-1, -719_163, -719_529, -5_000_000, 2_932_897, 300_000_000}) {
            TimestampData time = TimestampData.fromEpochMillis(days * 86_400_000 + 59_001, 10);
            double real = days % 2 == 0 ? Double.NaN : days / 0.0;
            rows.add(GenericRowData.of((int) days, time, time, real, (float) real));
        }
        String columns = "dt DATE, t TIMESTAMP(9), z TIMESTAMP_LTZ(9), d DOUBLE, f FLOAT";
        for (String standard : List.of("SQL", "ISO-8601")) {
            new FormatComparison(new StockFormat("json", columns).option(TIMESTAMPS, standard))
                    .assertWrites(rows)
                    .assertAllNative();
        }
    }
}
