package millrace.tests.formats;

import static millrace.tests.formats.AvroComparisons.COLUMNS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import millrace.tests.formats.FormatComparison.Outcome;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The format avro, in the JSON encoding. Flink writes the first row. */
class AvroJsonTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void writesAndReadsAllTypes(boolean legacyTimestamps) throws Exception {
        String zoned = ", ts6 TIMESTAMP(6), ltz3 TIMESTAMP_LTZ(3)";
        StockFormat format =
                format(COLUMNS + (legacyTimestamps ? "" : zoned))
                        .option("timestamp_mapping.legacy", legacyTimestamps);
        FormatComparison avro = new FormatComparison(format);
        List<RowData> rows = new RandomRows(1).of(format.rowType(), 60);
        avro.assertReads(avro.assertWrites(rows).assertLeftAtMost(1).messages()).assertAllNative();

        List<RowData> extremes = new RandomRows(2).withExtremes().of(format.rowType(), 100);
        avro.assertReads(avro.assertWrites(extremes).messages()).assertAllNative();
    }

    @Test
    void readsPrettyTextWithMembersInAnyOrder() throws Exception {
        StockFormat format = format(COLUMNS);
        FormatComparison avro = new FormatComparison(format);
        ObjectMapper mapper = new ObjectMapper();
        Random random = new Random(3);
        List<byte[]> messages = new ArrayList<>();
        for (byte[] plain :
                avro.assertWrites(new RandomRows(3).of(format.rowType(), 60)).messages()) {
            ObjectNode record = (ObjectNode) mapper.readTree(plain);
            record.putObject("unknown").putArray("x").addObject();
            shuffle(record, random);
            messages.add(record.toPrettyString().getBytes(StandardCharsets.UTF_8));
        }
        assertThat(avro.assertReads(messages).assertAllNative().failures()).isZero();
    }

    @Test
    void readsOddTexts() throws Exception {
        FormatComparison avro =
                new FormatComparison(
                        format(
                                "r ROW<x INT NOT NULL, y INT NOT NULL> NOT NULL, f FLOAT NOT NULL, b BYTES"));
        avro.assertReads(
                        texts(
                                "\uFEFF{'r':{'x':1,'y':-0},'f':-0.0,'b':{'bytes':'aÿ長😀\\u0000'}}\r\n",
                                "{'b':null,'f':16777217,'r':{'y':2,'x':1,'z':'more'}}",
                                "{'r':{'x':1,'y':2},'f':1E-60,'b':null,'z':{'a':[1]}}",
                                null))
                .assertAllNative();
        Outcome odd =
                avro.assertReads(
                        texts(
                                "{'r':{'x':1.9,'y':2},'f':1,'b':null}",
                                "{'r':{'x':2147483648,'y':2},'f':1,'b':null}",
                                "{'r':{'z':0,'x':1,'y':2},'f':1,'b':null}",
                                "{'r':{'x':1,'y':2,'z':{}},'f':1,'b':null}",
                                "{'r':{'y':1,'y':3,'x':2,'x':4},'f':1,'b':null}",
                                "{'r':{'x':1,'y':2},'f':-0,'b':{'null':null}}",
                                "{'f':-0.0,'r':{'x':1,'y':2},'b':null}",
                                "{'f':1.00000017881393432617187499,'r':{'x':1,'y':2},'b':null}",
                                "{'r':{'x':1,'y':2},'f':'NaN','b':null}",
                                "{'r':{'x':1,'y':2},'f':1,'b':{'bytes':'\\ud83d','x':1}}",
                                "{'r':{'x':1,'y':2},'f':1,'b':'bare'}",
                                "{'r':{'x':1,'y':2},'f':1}",
                                "{'r':{'x':1,'y':2},'f':1,'b':null} and more",
                                ""));
        assertThat(odd.natively()).isZero();
    }

    @Test
    void readsDamagedMessages() throws Exception {
        StockFormat format =
                format(
                        "a INT NOT NULL, b MAP<STRING, DOUBLE NOT NULL> NOT NULL, c ARRAY<ROW<x BYTES NOT NULL, y FLOAT> NOT NULL> NOT NULL");
        FormatComparison avro = new FormatComparison(format);
        List<byte[]> messages =
                avro.assertWrites(new RandomRows(4).of(format.rowType(), 100)).messages();
        Outcome outcome = avro.assertReads(JsonTest.damaged(messages, 4000, 5));
        assertThat(outcome.natively()).isGreaterThan(300);
        assertThat(outcome.failures()).isGreaterThan(300);
    }

    private static StockFormat format(String columns) {
        return new StockFormat("avro", columns).option("encoding", "json");
    }

    private static List<byte[]> texts(String... texts) {
        return FormatComparison.utf8(
                Arrays.stream(texts)
                        .map(text -> text == null ? null : AvroProducer.json(text))
                        .toArray(String[]::new));
    }

    private static void shuffle(JsonNode node, Random random) {
        node.forEach(part -> shuffle(part, random));
        if (node instanceof ObjectNode object) {
            List<String> names = new ArrayList<>();
            object.fieldNames().forEachRemaining(names::add);
            Collections.shuffle(names, random);
            names.forEach(name -> object.set(name, object.remove(name)));
        }
    }
}
