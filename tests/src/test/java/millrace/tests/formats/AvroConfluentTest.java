package millrace.tests.formats;

import static millrace.tests.formats.AvroComparisons.COLUMNS;
import static millrace.tests.formats.AvroComparisons.assertReadsMutations;
import static millrace.tests.formats.AvroProducer.json;
import static millrace.tests.formats.AvroProducer.record;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import millrace.tests.formats.FormatComparison.Outcome;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The formats avro-confluent and debezium-avro-confluent. Flink takes the first row, and the first
 * message of each schema.
 */
class AvroConfluentTest {
    private static final String CONFLUENT = "avro-confluent";
    private static final String DEBEZIUM = "debezium-avro-confluent";
    private static final String DECIMAL = "'logicalType':'decimal','precision':9,'scale':2";

    private SchemaRegistry registry;

    @BeforeEach
    void startRegistry() throws IOException {
        registry = new LocalRegistry();
    }

    @AfterEach
    void stopRegistry() {
        registry.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {CONFLUENT, DEBEZIUM})
    void writesAndReadsAllTypes(String name) throws Exception {
        StockFormat format =
                format(name, COLUMNS)
                        .option("properties.max.schemas.per.subject", 10)
                        .option("basic-auth.credentials-source", "USER_INFO")
                        .option("basic-auth.user-info", "user:password");
        FormatComparison avro = AvroComparisons.of(format);
        List<RowData> rows = new RandomRows(1).withChanges().of(format.rowType(), 100);
        List<byte[]> messages = avro.assertWrites(rows).assertLeftAtMost(1).messages();
        rows = new RandomRows(2).withChanges().withExtremes().of(format.rowType(), 50);
        messages.addAll(avro.assertWrites(rows).messages());
        messages.addAll(Arrays.asList(null, new byte[0], new byte[] {0, 0, 0, 0, 99, 0}));
        Outcome outcome = avro.assertReads(messages).assertLeftAtMost(1);
        assertThat(outcome.failures()).isEqualTo(name.equals(DEBEZIUM) ? 1 : 2);
    }

    @Test
    void readsManyWritersInOneStream() throws Exception {
        String columns =
                """
                id BIGINT NOT NULL, i SMALLINT, f FLOAT, d DOUBLE, s STRING, b BYTES,
                n DECIMAL(9, 2), ts TIMESTAMP(3), a ARRAY<BIGINT>, m MAP<STRING, DOUBLE>,
                r ROW<x INT, y STRING>, ar ARRAY<ROW<x DOUBLE, y BYTES>>
                """;
        String point = record("Point", "y: 'string'", "z: 'long'", "x: 'int'");
        String tree = record("Tree", "v: 'int'", "next: ['null','Tree','string','long']");
        // For each field, the types that a writer may give it.
        List<String> choices =
                List.of(
                        "i: 'int' | ['int','null'] | ['null','int','string'] | 'null'",
                        "f: 'float' | 'int' | ['null','long'] | ['int','float','long']",
                        "d: 'double' | 'float' | ['long'] | ['null','int','float','double']",
                        "s: 'string' | ['null','bytes'] | {'type':'bytes'," + DECIMAL + "}",
                        "b: 'bytes' | ['string','null'] | ['bytes',{'type':'fixed','name':'F','size':2}]",
                        "n: {'type':'bytes'," + DECIMAL + "} | ['null','string']",
                        "ts: 'int' | {'type':'long','logicalType':'timestamp-micros'}",
                        "a: {'type':'array','items':'int'} | ['null',{'type':'array','items':['null','long']}]",
                        "m: {'type':'map','values':'float'} | ['null',{'type':'map','values':['int','null']}]",
                        "r: " + point + " | ['null'," + record("Other", "x: ['null','int']") + "]",
                        "ar: {'type':'array','items':" + point.replace("Point", "Item") + "}",
                        "gone: 'boolean' | 'double' | 'string' | {'type':'fixed','name':'G','size':3}",
                        "lost: {'type':'enum','name':'E','symbols':['A','B']} | " + tree,
                        "past: {'type':'map','values':{'type':'array','items':['null','bytes']}}");
        Random random = new Random(3);
        AvroProducer producer = new AvroProducer(4);
        List<byte[]> messages = new ArrayList<>();
        List<byte[]> toDamage = new ArrayList<>();
        int writers = 30;
        for (int writer = 0; writer < writers; writer++) {
            List<String> fields =
                    new ArrayList<>(List.of(writer % 2 == 0 ? "id: 'int'" : "id: ['null','long']"));
            for (String choice : choices) {
                String[] field = choice.split(": ", 2);
                String[] types = field[1].split(" \\| ");
                if (random.nextInt(4) != 0) {
                    fields.add(field[0] + ": " + types[random.nextInt(types.length)]);
                }
            }
            Collections.shuffle(fields, random);
            String schema = record("shop.V" + writer, fields.toArray(String[]::new));
            List<byte[]> written = producer.of(registry, schema, 25);
            messages.addAll(written);
            // Avro loops for ever where it skips a block of a negative size.
            toDamage.addAll(schema.contains("past") ? List.of() : written);
        }
        messages.addAll(producer.of(registry, record("NoId", "i: 'int'"), 2));
        messages.addAll(producer.of(registry, json("'string'"), 2));
        Collections.shuffle(messages, random);

        FormatComparison avro = AvroComparisons.of(format(CONFLUENT, columns));
        assertThat(avro.assertReads(messages).assertLeftAtMost(writers).natively())
                .isGreaterThan(300);
        assertThat(assertReadsMutations(avro, toDamage, 2000).natively()).isGreaterThan(100);
    }

    @Test
    void followsAnExplicitSchemasAliasesDefaultsEnumsAndFixed() throws Exception {
        String columns =
                """
                id BIGINT NOT NULL, colour STRING NOT NULL, size STRING, hash VARBINARY(4) NOT NULL,
                price DECIMAL(9, 2) NOT NULL, note STRING, tags MAP<STRING NOT NULL, INT NOT NULL> NOT NULL,
                home ROW<city STRING NOT NULL, codes ARRAY<FLOAT NOT NULL> NOT NULL> NOT NULL
                """;
        String colours =
                "{'type':'enum','name':'Colour','symbols':['RED','BLUE','OTHER'],'default':'OTHER'}";
        String sizes = "{'type':'enum','name':'Size','aliases':['Cut'],'symbols':['S','M']}";
        String hash = "{'type':'fixed','name':'Hash','size':4}";
        String price = "{'type':'fixed','name':'Price','size':18," + DECIMAL + "}";
        String home =
                record(
                        "Home",
                        "city: 'string','aliases':['town']",
                        "codes: {'type':'array','items':'float'},'default':[1.5]");
        String reader =
                record(
                        "Item",
                        "id: 'long','aliases':['key']",
                        "colour: " + colours + ",'default':'BLUE'",
                        "size: ['null'," + sizes + "],'default':null",
                        "hash: " + hash + ",'default':'\\u00ffabc'",
                        "price: " + price,
                        "note: ['string','null'],'default':'nöne'",
                        "tags: {'type':'map','values':'int','avro.java.string':'String'},'default':{'é':1,'b':2}",
                        "home: " + home + ",'default':{'city':'Rome'}");
        List<String> writers =
                List.of(
                        reader,
                        record("Item", "price: " + price, "key: 'int'"),
                        record(
                                "Item",
                                "home: " + record("Home", "town: 'bytes'", "street: 'string'"),
                                "colour: {'type':'enum','name':'Colour','symbols':['GREEN','BLUE','RED']}",
                                "size: {'type':'enum','name':'Cut','symbols':['M','XL','S']}",
                                "tags: {'type':'map','values':'int'}",
                                "id: 'long'",
                                "hash: ['null'," + hash + "]",
                                "price: " + price));
        AvroProducer producer = new AvroProducer(5);
        List<byte[]> messages = new ArrayList<>();
        for (String writer : writers) {
            messages.addAll(producer.of(registry, writer, 100));
        }
        StockFormat format = format(CONFLUENT, columns).option("schema", reader);
        FormatComparison avro = AvroComparisons.of(format);
        assertThat(avro.assertReads(messages).assertLeftAtMost(3).natively()).isGreaterThan(230);
        assertThat(assertReadsMutations(avro, messages, 1500).natively()).isGreaterThan(100);
        // Flink writes neither an enum nor a fixed.
        assertThat(avro.assertWrites(new RandomRows(6).of(format.rowType(), 5)).failures())
                .isEqualTo(5);
    }

    @Test
    void writesAnExplicitSchema() throws Exception {
        String schema =
                record(
                        "Item",
                        "a: ['long','null']",
                        "b: ['null',{'type':'string','avro.java.string':'String'}]",
                        "c: {'type':'array','items':["
                                + record("Part", "x: 'double'")
                                + ",'null']}");
        StockFormat format =
                format(CONFLUENT, "a BIGINT, b STRING, c ARRAY<ROW<x DOUBLE NOT NULL>> NOT NULL")
                        .option("schema", schema);
        FormatComparison avro = AvroComparisons.of(format);
        List<RowData> rows = new RandomRows(7).of(format.rowType(), 100);
        avro.assertReads(avro.assertWrites(rows).assertLeftAtMost(1).messages())
                .assertLeftAtMost(1);
    }

    @Test
    void forgetsSchemasWhenThereAreTooMany() throws Exception {
        AvroProducer producer = new AvroProducer(8);
        List<byte[]> messages = new ArrayList<>();
        for (int i = 0; i <= 1000; i++) {
            messages.addAll(producer.of(registry, record("V" + i, "a: 'int'"), 2));
        }
        messages.addAll(List.copyOf(messages.subList(0, 2)));
        Outcome outcome = AvroComparisons.of(format(CONFLUENT, "a INT")).assertReads(messages);
        assertThat(outcome.left()).hasSize(1002);
        assertThat(outcome.natively()).isEqualTo(1002);
    }

    @Test
    void readsDebeziumsEnvelopes() throws Exception {
        String value =
                record(
                        "Value",
                        "name: ['null','string']",
                        "id: 'int'",
                        "added: 'double'",
                        "tags: {'type':'array','items':'string'}");
        String source = "source: " + record("Source", "db: 'string'", "lsn: ['null','long']");
        String first = "['null'," + value + "]";
        String second = "['null','Value']";
        List<String> writers =
                List.of(
                        record(
                                "db.Envelope",
                                "before: " + first,
                                "after: " + second,
                                source,
                                "op: 'string'",
                                "ts_ms: 'long'"),
                        record(
                                "db.Envelope",
                                "op: ['null','string']",
                                "after: " + first,
                                "before: " + second),
                        record("db.Envelope", "after: " + value, "op: 'string'"));
        AvroProducer producer = new AvroProducer(9);
        List<byte[]> messages = new ArrayList<>();
        for (String writer : writers) {
            messages.addAll(producer.of(registry, writer, 200));
        }
        FormatComparison avro =
                AvroComparisons.of(
                        format(
                                DEBEZIUM,
                                "id BIGINT NOT NULL, name STRING, tags ARRAY<STRING>, dropped INT"));
        assertThat(avro.assertReads(messages).assertLeftAtMost(3).natively()).isGreaterThan(250);
        assertThat(assertReadsMutations(avro, messages, 2000).natively()).isGreaterThan(100);
    }

    @Test
    void followsAnExplicitEnvelope() throws Exception {
        String value =
                record(
                        "Value",
                        "id: 'int'",
                        "seen: [{'type':'long','logicalType':'timestamp-micros'},'null']");
        String envelope =
                record(
                        "Envelope",
                        "before: [" + value + ",'null']",
                        "after: ['null','Value']",
                        "op: ['string','null']");
        StockFormat format =
                format(DEBEZIUM, "id INT NOT NULL, seen TIMESTAMP(6)")
                        .option("schema", json("[" + envelope + ",'null']"));
        FormatComparison avro = AvroComparisons.of(format);
        List<RowData> rows = new RandomRows(10).withChanges().of(format.rowType(), 100);
        avro.assertReads(avro.assertWrites(rows).assertLeftAtMost(1).messages())
                .assertLeftAtMost(1);
    }

    private StockFormat format(String name, String columns) {
        return new StockFormat(name, columns)
                .option("url", registry.url())
                .option("subject", "rows");
    }
}
