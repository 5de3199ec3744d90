package millrace.tests.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.Descriptor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import millrace.tests.formats.FormatComparison.Outcome;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.formats.protobuf.util.PbFormatUtils;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The format protobuf against Flink's, on the classes generated from src/test/protobuf. */
class ProtobufTest {
    private static final String PACKAGE = "millrace.tests.proto.";

    private static final String SCALARS =
            "code INT, i32 INT, i64 BIGINT, u32 INT, u64 BIGINT, s32 INT, s64 BIGINT, x32 INT,"
                    + " x64 BIGINT, sx32 INT, sx64 BIGINT, f32 FLOAT, f64 DOUBLE, flag BOOLEAN,"
                    + " text STRING, data BYTES, color CHAR(4), maybe INT, maybe_text STRING";
    private static final String LEAF =
            "ROW<word STRING, name STRING, number INT, counts MAP<STRING, INT>>";
    private static final String TREE =
            ("color STRING, `left` ROW<weight BIGINT, other %1$s, children ARRAY<%1$s>>, name STRING,"
                            + " other %1$s, children ARRAY<ROW<`left` %1$s, weight BIGINT>>,"
                            + " number INT")
                    .formatted(LEAF);
    private static final String LISTS =
            "i32 ARRAY<INT>, i64 ARRAY<BIGINT>, u32 ARRAY<INT>, s32 ARRAY<INT>, s64 ARRAY<BIGINT>,"
                    + " x32 ARRAY<INT>, sx64 ARRAY<BIGINT>, f32 ARRAY<FLOAT>, f64 ARRAY<DOUBLE>,"
                    + " flag ARRAY<BOOLEAN>, text ARRAY<STRING>, data ARRAY<BYTES>,"
                    + " color ARRAY<STRING>, code ARRAY<INT>, tree ARRAY<%s>".formatted(LEAF);
    private static final String MAPS =
            "texts MAP<STRING, STRING>, by_int MAP<INT, DOUBLE>, by_long MAP<BIGINT, BYTES>,"
                    + " by_flag MAP<BOOLEAN, FLOAT>, colors MAP<INT, STRING>,"
                    + " codes MAP<BIGINT, INT>, trees MAP<STRING, %s>".formatted(LEAF);
    private static final String ORDER =
            ("id BIGINT NOT NULL, defaults ROW<i32 INT, u64 BIGINT, f32 FLOAT, f64 DOUBLE,"
                            + " flag BOOLEAN, text STRING, data BYTES, size STRING, code INT,"
                            + " plain INT>, part %1$s, parts ARRAY<%1$s NOT NULL>,"
                            + " part_by_name MAP<STRING, %1$s NOT NULL>,"
                            + " state_by_id MAP<INT, STRING>, sizes ARRAY<STRING>,"
                            + " packed_sizes ARRAY<INT>, numbers ARRAY<BIGINT>, notes ARRAY<STRING>,"
                            + " extra ROW<level INT, remark STRING>,"
                            + " line ARRAY<ROW<amount INT NOT NULL> NOT NULL>, coins STRING,"
                            + " voucher %1$s, card STRING")
                    .formatted("ROW<id INT NOT NULL, name STRING, marks ARRAY<INT>>");
    private static final String MIXED =
            ("present INT, needed BOOLEAN NOT NULL, checked STRING, unchecked STRING,"
                            + " packed ARRAY<INT>, expanded ARRAY<INT>, delimited %1$s,"
                            + " prefixed %1$s, `open` STRING, closed INT,"
                            + " closed_by_name MAP<STRING, INT>")
                    .formatted("ROW<`value` INT, text STRING>");

    @Test
    void everyTypeAndSyntax() throws Exception {
        compareAll(0, 100);
    }

    @Test
    @Tag("long")
    void everyTypeAndSyntaxUnderEachOption() throws Exception {
        compareAll(100, 1000);
        compareAll(201, 1000);
    }

    /** Every other table has the options set, from the first on if the seed is even. */
    private static void compareAll(long seed, int count) throws Exception {
        String[][] tables = {
            {"Scalars", SCALARS},
            {"Lists", LISTS},
            {"Maps", MAPS},
            {"Tree", TREE},
            {"Proto2$Order", ORDER},
            {"Proto2$Order", "card STRING, id BIGINT NOT NULL, sizes ARRAY<INT>"},
            {"Editions$Mixed", seed % 2 == 0 ? MIXED + ", implicit BIGINT" : MIXED},
            {"JavaOptions$Checked", "text STRING, color STRING, code ARRAY<INT>"}
        };
        for (String[] table : tables) {
            StockFormat format = format(table[0], table[1]);
            if (seed % 2 == 0) {
                format.option("read-default-values", true);
                format.option("write-null-string-literal", "n/ä");
            }
            compare(format, PbFormatUtils.getDescriptor(PACKAGE + table[0]), seed++, count);
        }
    }

    private static void compare(StockFormat format, Descriptor type, long seed, int count)
            throws Exception {
        FormatComparison comparison = new FormatComparison(format);
        List<byte[]> messages = new RandomProtobuf(seed).of(type, count);
        List<RowData> rows = new RandomRows(seed).of(format.rowType(), count);
        rows.addAll(readByStock(format, messages));
        List<byte[]> written = comparison.assertWrites(rows).assertAllNative().messages();
        comparison.assertWrites(new RandomRows(seed).withExtremes().of(format.rowType(), count));
        comparison.assertReads(written).assertAllNative();

        // Where a later value replaces a message in a oneof, or a number that an enum lacks.
        comparison.assertReads(messages).assertLeftAtMost(count / 3);
        messages.addAll(written);
        List<byte[]> damaged = new RandomProtobuf(seed).withFaults().of(type, count);
        damaged.addAll(Mutations.of(messages, 5 * count, seed));
        assertThat(comparison.assertReads(damaged).failures()).isPositive();
    }

    @Test
    void tombstonesAndErrorsAreSkippedOnRequest() throws Exception {
        List<byte[]> messages = new ArrayList<>(hex("0801", "08", "", "7201ff", "0802"));
        messages.add(1, null);
        Outcome strict = new FormatComparison(format("Scalars", "i32 INT")).assertReads(messages);
        assertThat(strict.assertAllNative().failures()).isEqualTo(3);

        StockFormat lenient = format("Scalars", "i32 INT").option("ignore-parse-errors", true);
        Outcome outcome = new FormatComparison(lenient).assertReads(messages);
        assertThat(outcome.natively()).isEqualTo(4);
        assertThat(outcome.left()).hasSize(2);
    }

    @Test
    void oddVarintsTagsAndGroups() throws Exception {
        String nine = "ff".repeat(9);
        FormatComparison comparison = new FormatComparison(format("Scalars", SCALARS));
        comparison
                .assertReads(hex("10" + nine + "01", "108000", "88800005", "0d01020304", "0b0c"))
                .assertAllNative();
        comparison.assertReads(
                hex(
                        "10" + nine + "00",
                        "10" + nine + "7f",
                        "10" + nine + "8001",
                        "888080801005",
                        "72818080801061",
                        "72ffffffff0f",
                        "00",
                        "0c",
                        "0b14",
                        "0e",
                        "0b".repeat(80) + "0c".repeat(80),
                        "0b".repeat(101) + "0c".repeat(101),
                        "0b".repeat(100_000)));
    }

    @Test
    void whatIsTooDeepOrTooLongGoesToFlink() throws Exception {
        List<byte[]> trees = new ArrayList<>();
        byte[] tree = {};
        for (int depth = 1; depth <= 110; depth++) {
            byte[] inner = tree;
            tree = RandomProtobuf.bytes(out -> out.writeByteArray(3, inner));
            trees.add(tree);
        }
        Outcome deep = new FormatComparison(format("Tree", TREE)).assertReads(trees);
        assertThat(deep.natively()).isEqualTo(64);
        assertThat(deep.failures()).isEqualTo(10);

        FormatComparison lists = new FormatComparison(format("Lists", "i32 ARRAY<INT>"));
        List<RowData> rows = new ArrayList<>();
        for (int size : new int[] {4096, 4097, 3, 20_000, 1}) {
            rows.add(GenericRowData.of(new GenericArrayData(new int[size])));
        }
        List<byte[]> written = lists.assertWrites(rows).assertAllNative().messages();
        assertThat(lists.assertReads(written).left()).hasSize(2);
    }

    @Test
    void flinkFailsOnTheSameMissingRequiredFields() throws Exception {
        StockFormat format = format("Proto2$Order", ORDER.replace(" NOT NULL", ""));
        Outcome outcome =
                new FormatComparison(format)
                        .assertWrites(new RandomRows(5).of(format.rowType(), 500));
        assertThat(outcome.assertAllNative().failures()).isPositive();
    }

    @Test
    void aNullLiteralWithAnEscapeIsLeftToFlink() throws Exception {
        StockFormat format =
                format("Lists", "text ARRAY<STRING>").option("write-null-string-literal", "\\t");
        Outcome outcome =
                new FormatComparison(format)
                        .assertWrites(new RandomRows(6).of(format.rowType(), 100));
        assertThat(outcome.assertLeftAtMost(50).left()).isNotEmpty();
    }

    @Test
    void anEnumAsBigintIsOnlyWritten() throws Exception {
        FormatComparison comparison = new FormatComparison(format("Scalars", "code BIGINT"));
        List<RowData> rows = new ArrayList<>();
        for (long number : new long[] {0, 1, 2, 300, -1, (1L << 32) + 300}) {
            rows.add(GenericRowData.of(number));
        }
        comparison.assertWrites(rows).assertAllNative();
        assertThat(comparison.decoding().reason())
                .contains("Flink reads an INT into the BIGINT of the Protobuf enum code");
    }

    @Test
    void otherRefusals() {
        assertThat(new FormatComparison(format("CodeSize$Small", "id INT")).decoding().reason())
                .hasValueSatisfying(reason -> assertThat(reason).contains("code size"));
        assertThat(new FormatComparison(format("Proto2$Order", "card STRING")).encoding().reason())
                .contains("the required field id has no column");
    }

    private static StockFormat format(String message, String columns) {
        return new StockFormat("protobuf", columns).option("message-class-name", PACKAGE + message);
    }

    /** Unlike random rows, these hold the names and numbers of enums. */
    private static List<RowData> readByStock(StockFormat format, List<byte[]> messages)
            throws Exception {
        DeserializationSchema<RowData> decoder = format.openDecoder();
        return messages.stream()
                .map(message -> readOrNull(decoder, message))
                .filter(Objects::nonNull)
                .toList();
    }

    private static RowData readOrNull(DeserializationSchema<RowData> decoder, byte[] message) {
        try {
            return decoder.deserialize(message);
        } catch (IOException unknownEnum) {
            return null;
        }
    }

    private static List<byte[]> hex(String... messages) {
        return Arrays.stream(messages).map(HexFormat.of()::parseHex).toList();
    }
}
