package millrace.tests.formats;

import static millrace.tests.formats.AvroComparisons.COLUMNS;
import static millrace.tests.formats.AvroComparisons.assertReadsMutations;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import millrace.formats.MessageBuffer;
import millrace.formats.MessageDecoder;
import millrace.tests.formats.FormatComparison.Outcome;
import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The format avro, in the binary encoding. */
class AvroTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void writesAndReadsAllTypes(boolean legacyTimestamps) throws Exception {
        String zoned = ", ts6 TIMESTAMP(6), ltz3 TIMESTAMP_LTZ(3), ltz6 TIMESTAMP_LTZ(6) NOT NULL";
        StockFormat format =
                new StockFormat("avro", COLUMNS + (legacyTimestamps ? "" : zoned))
                        .option("encoding", "binary")
                        .option("timestamp_mapping.legacy", legacyTimestamps);
        FormatComparison avro = AvroComparisons.of(format);
        List<RowData> rows = new RandomRows(1).withChanges().of(format.rowType(), 150);
        avro.assertReads(avro.assertWrites(rows).assertAllNative().messages()).assertAllNative();

        List<RowData> extremes = new RandomRows(2).withExtremes().of(format.rowType(), 150);
        avro.assertReads(avro.assertWrites(extremes).messages()).assertAllNative();
    }

    @Test
    void readsWhatOtherWritersWrite() throws Exception {
        StockFormat format = new StockFormat("avro", COLUMNS);
        String schema = AvroSchemaConverter.convertToSchema(format.rowType()).toString();
        List<byte[]> messages = new AvroProducer(3).of(schema, 150);
        Outcome outcome = AvroComparisons.of(format).assertReads(messages).assertAllNative();
        assertThat(outcome.failures()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a BIGINT, b STRING, c BOOLEAN, d DECIMAL(4, 1), e TINYINT NOT NULL, f FLOAT",
                "a MAP<STRING, INT>, b ARRAY<ROW<x DECIMAL(30, 2), y ARRAY<BYTES>>>, c DATE"
            })
    void readsDamagedMessages(String columns) throws Exception {
        StockFormat format = new StockFormat("avro", columns);
        FormatComparison avro = AvroComparisons.of(format);
        List<RowData> rows = new RandomRows(4).of(format.rowType(), 100);
        Outcome outcome = assertReadsMutations(avro, avro.assertWrites(rows).messages(), 4000);
        assertThat(outcome.natively()).isGreaterThan(300);
        assertThat(outcome.failures()).isGreaterThan(300);
    }

    @Test
    void readsSurplusBytesBeforeTheNextMessage() throws Exception {
        FormatComparison avro =
                AvroComparisons.of(new StockFormat("avro", "a INT NOT NULL, b INT NOT NULL"));
        // The third is valid, but Flink reads 06 08 from it. The fifth uses up the surplus.
        Outcome outcome = avro.assertReads(hex("0204", "020406", "080a", null, "0c", "0e10", ""));
        assertThat(outcome.left()).containsExactly("<%02%04%06>", "<%08%0a>", "<%0c>");
        assertThat(outcome.failures()).isOne();
    }

    @Test
    void readsNumbersOfAnyLength() throws Exception {
        List<byte[]> messages = new ArrayList<>();
        for (int more = 0; more <= 10; more++) {
            for (String last : List.of("00", "01", "7f")) {
                messages.addAll(hex("ff".repeat(more) + last, "80".repeat(more) + last));
            }
        }
        for (String type : List.of("INT", "SMALLINT", "BIGINT", "TIMESTAMP(3)")) {
            StockFormat format = new StockFormat("avro", "a " + type + " NOT NULL");
            AvroComparisons.of(format).assertReads(messages).assertAllNative();
        }
    }

    @Test
    void leavesLongArraysAndOddUnionsToFlink() throws Exception {
        StockFormat format = new StockFormat("avro", "a ARRAY<BOOLEAN NOT NULL>");
        List<byte[]> messages =
                hex(
                        "028040" + "01".repeat(4096) + "00",
                        "028240" + "01".repeat(4097) + "00",
                        "8200020100",
                        "02020200");
        assertThat(AvroComparisons.of(format).assertReads(messages).left()).hasSize(2);
    }

    @Test
    void leavesNullInANotNullColumnToFlink() throws Exception {
        FormatComparison avro = AvroComparisons.of(new StockFormat("avro", "a INT NOT NULL"));
        List<RowData> rows = List.of(GenericRowData.of(1), new GenericRowData(1));
        assertThat(avro.assertWrites(rows).assertAllNative().failures()).isOne();
    }

    @Test
    void standsDownWhereAvroIsTuned() {
        FormatComparison avro = AvroComparisons.of(new StockFormat("avro", "a INT"));
        var planned = avro.decoding().value().orElseThrow();
        String property = "org.apache.avro.fastread";
        System.setProperty(property, "true");
        try (MessageDecoder decoder = new MessageDecoder(planned, "true", 1);
                MessageBuffer messages = new MessageBuffer(1)) {
            assertThat(avro.encoding().reason())
                    .hasValue("the system property " + property + " is set");
            messages.add(new byte[1]);
            decoder.decode(messages, 0, 1);
            assertThat(decoder.isUnsure()).isTrue();
        } finally {
            System.clearProperty(property);
        }
    }

    private static List<byte[]> hex(String... messages) {
        return Arrays.stream(messages)
                .map(text -> text == null ? null : HexFormat.of().parseHex(text))
                .toList();
    }
}
