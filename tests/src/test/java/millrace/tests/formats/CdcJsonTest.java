package millrace.tests.formats;

import static millrace.tests.formats.JsonTest.damaged;
import static millrace.tests.formats.JsonTest.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The formats of Debezium, Canal, Maxwell and Oracle GoldenGate against Flink's. */
class CdcJsonTest {
    private static final List<String> FORMATS =
            List.of("debezium-json", "canal-json", "maxwell-json", "ogg-json");
    private static final String COLUMNS =
            "id INT, name STRING, weight DECIMAL(5, 2), made TIMESTAMP(6), size ROW<id INT, h DOUBLE>";
    private static final String OLD = "{'id':1,'name':'pâté','weight':3.140,'size':{'h':1.5}}";
    private static final String NEW =
            "{'id':2,'name':{'a':[1.10]},'made':'2020-05-13 15:40:06.000001','more':[]}";

    @Test
    void writesAndReadsAllTypesUnderAllOptions() throws Exception {
        compareAllTypes(6, 40, 150);
    }

    @Test
    @Tag("long")
    void writesAndReadsManyRows() throws Exception {
        compareAllTypes(12, 100, 500);
    }

    private static void compareAllTypes(int setUps, int count, int mutations) throws Exception {
        for (String name : FORMATS) {
            for (int i = 0; i < setUps; i++) {
                String columns = i % 2 == 0 ? JsonTest.ALL_TYPES : JsonTest.WITHOUT_DECIMALS;
                StockFormat format = JsonTest.withOptions(new StockFormat(name, columns), i);
                FormatComparison comparison = new FormatComparison(format);
                List<RowData> rows = new RandomRows(i).withChanges().of(format.rowType(), count);
                List<byte[]> messages =
                        new ArrayList<>(comparison.assertWrites(rows).assertAllNative().messages());
                messages.addAll(updates(name, columns, i, rows));
                comparison.assertReads(messages).assertAllNative();
                comparison.assertReads(damaged(messages, mutations, i));
                comparison.assertWrites(
                        new RandomRows(i).withChanges().withExtremes().of(format.rowType(), count));
            }
        }
    }

    /** Flink writes none. The old rows lack their NULL fields, and the members have any order. */
    private static List<byte[]> updates(String name, String columns, int setUp, List<RowData> rows)
            throws Exception {
        var writer =
                JsonTest.withOptions(new StockFormat("json", columns), setUp)
                        .option("encode.ignore-null-fields", true)
                        .openEncoder();
        Random random = new Random(setUp);
        Supplier<String> image =
                () ->
                        new String(
                                writer.serialize(rows.get(random.nextInt(rows.size()))),
                                StandardCharsets.UTF_8);
        List<byte[]> messages = new ArrayList<>();
        while (messages.size() < rows.size() / 2) {
            int count = 1 + random.nextInt(5);
            Supplier<Object> images =
                    name.equals("canal-json")
                            ? () -> Stream.generate(image).limit(count).toList()
                            : image::get;
            String template =
                    switch (name) {
                        case "debezium-json" -> "'before':%s|'after':%s|'op':'u'";
                        case "canal-json" -> "'old':%s|'data':%s|'type':'UPDATE'";
                        case "maxwell-json" -> "'old':%s|'data':%s|'type':'update'";
                        default -> "'before':%s|'after':%s|'op_type':'U'";
                    };
            List<String> members =
                    new ArrayList<>(List.of(template.replace('\'', '"').split("\\|")));
            Collections.shuffle(members, random);
            String message =
                    ("{" + String.join(",", members) + "}").formatted(images.get(), images.get());
            messages.add(message.getBytes(StandardCharsets.UTF_8));
        }
        return messages;
    }

    @Test
    void readsDebezium() throws Exception {
        String rest =
                ",'source':{'version':'1.1','ts_ms':1589355606100,'snapshot':false,'db':'shop',"
                        + "'table':'goods','gtid':null,'pos':1.50},'ts_ms':1589355606101,'transaction':null}";
        List<String> payloads =
                List.of(
                        "{'before':null,'after':" + NEW + ",'op':'c'" + rest,
                        "{'after':" + NEW + ",'op':'r','source':null,'ts_ms':null}",
                        "{'before':" + OLD + ",'after':" + NEW + ",'op':'u'" + rest,
                        "{\n 'op': 'u',\n 'after': " + NEW + ",\n 'before': " + OLD + "\n}",
                        "{'before':" + OLD + ",'after':null,'op':'d'" + rest,
                        "{'before':" + OLD + ",'after':" + NEW + ",'op':'c','source':{'schema':5}}",
                        "{'after':" + NEW + ",'before':" + OLD + ",'op':'d','schema':'s'}");
        List<String> odd =
                List.of(
                        "{'before':null,'after':" + NEW + ",'op':'u'" + rest,
                        "{'op':'t'" + rest,
                        "{'op':'d'}",
                        "{'after':{},'op':'C'}",
                        "{'after':{},'op':''}",
                        "{'after':{},'op':null}",
                        "{'after':{},'op':'c','before':{'id':'x'}}",
                        "{'after':{},'op':'c','source':[],'ts_ms':'1'}",
                        "{'after':{},'op':'c','source':{'ts_ms':1.0,'db':'a','db':'b'},'ts_ms':1.5}",
                        "[{'after':{},'op':'c'}]",
                        "null");
        String[] metadata = {
            "source.table",
            "schema",
            "ingestion-timestamp",
            "source.timestamp",
            "source.properties",
            "source.database",
            "source.schema"
        };
        compare(new StockFormat("debezium-json", COLUMNS), metadata, payloads, odd);
        compare(
                new StockFormat("debezium-json", COLUMNS).option("schema-include", true),
                metadata,
                withSchemas(payloads),
                Stream.concat(withSchemas(odd).stream(), payloads.stream()).toList());
    }

    private static List<String> withSchemas(List<String> payloads) {
        String schema = "{'type':'struct', 'fields':[{'field':'id','default':0.0}]}";
        return Stream.of(
                        "{'schema':" + schema + ",'payload':%s}",
                        "{'payload':%s,'schema':{}}",
                        "{'schema':null,'payload':%s}")
                .flatMap(template -> payloads.stream().map(template::formatted))
                .toList();
    }

    private static String canal(String data, String old, String type) {
        return ("{'data':%s,'database':'shop','es':1589373515000,'id':3,'isDdl':false,'old':%s,"
                        + "'pkNames':['id'],'sql':'','sqlType':{'id':4,'name':12,'weight':7},"
                        + "'table':'goods','ts':1589373515477,'type':'%s'}")
                .formatted(data, old, type);
    }

    @Test
    void readsCanal() throws Exception {
        String texts = "{'id':'7','name':'a','weight':'5.18','made':'2020-05-13 15:40:06'}";
        String two = "[" + texts + "," + OLD + "]";
        List<String> common =
                List.of(
                        canal(two, "null", "INSERT"),
                        canal(two, "[{'name':null},{'weight':'1'}]", "UPDATE"),
                        canal(two, "[{'size':{'id':1}},{'x':[{'name':0}]}]", "UPDATE"),
                        canal("[" + NEW + "]", "[{}]", "UPDATE"),
                        canal(two, "[{}]", "DELETE"),
                        canal("null", "null", "CREATE"));
        List<String> odd =
                List.of(
                        canal("null", "null", "ALTER"),
                        canal("null", "null", "CREATE").replace("['id']", "1"),
                        canal("[]", "null", "INSERT"),
                        canal("[{},null]", "null", "INSERT"),
                        canal(two, "null", "UPDATE"),
                        canal(two, "[{}]", "UPDATE"),
                        canal(two, "[{},{},{'id':1}]", "UPDATE"),
                        canal(two, "[{'x':{'id':1},'x':0},{}]", "UPDATE"),
                        canal("[{}" + ",{}".repeat(1100) + "]", "null", "INSERT"));
        String[] metadata = {
            "table", "sql-type", "pk-names", "ingestion-timestamp", "database", "event-timestamp"
        };
        compare(new StockFormat("canal-json", COLUMNS), metadata, common, odd);
    }

    @Test
    void learnsWhichNamesCanalsFiltersPass() throws Exception {
        String ours = canal("[" + OLD + "]", "null", "INSERT");
        String foreign = canal("[{'id':'no number'}]", "null", "ALTER");
        List<byte[]> kinds =
                json(
                        ours,
                        ours.replace("goods", "goods_12"),
                        foreign.replace("goods", "goodsé"),
                        foreign.replace("shop", "workshop").replace("goods", "tools"));
        List<byte[]> messages =
                Collections.nCopies(20, kinds).stream().flatMap(List::stream).toList();
        for (boolean lenient : List.of(false, true)) {
            StockFormat format =
                    new StockFormat("canal-json", COLUMNS)
                            .option("ignore-parse-errors", lenient)
                            .option("table.include", "goods(_\\d+)?");
            new FormatComparison(format).assertReads(messages).assertLeftAtMost(kinds.size());
            FormatComparison both =
                    new FormatComparison(format.option("database.include", "(?i)SHOP"));
            assertThat(both.assertReads(messages).natively())
                    .isEqualTo(messages.size() - kinds.size());
            both.assertReads(damaged(kinds, 1000, 1));
        }
    }

    @Test
    void readsMaxwell() throws Exception {
        String head = "{'database':'shop','table':'goods','ts':1596684883,'xid':7,'commit':true,";
        List<String> common =
                List.of(
                        head + "'type':'insert','data':" + NEW + ",'primary_key_columns':['id']}",
                        head + "'type':'update','data':" + OLD + ",'old':{'weight':null,'id':3}}",
                        head + "'type':'update','data':" + OLD + ",'old':{'name':{'size':1}}}",
                        "{'old':{},'data':" + NEW + ",'type':'update'}",
                        head + "'type':'delete','data':" + OLD + "}");
        List<String> odd =
                List.of(
                        head + "'type':'bootstrap-insert','data':" + NEW + "}",
                        head + "'type':'update','data':" + NEW + "}",
                        head + "'type':'delete','old':" + OLD + "}",
                        "{'type':'insert','data':{},'ts':9223372036854775807}");
        String[] metadata = {"database", "primary-key-columns", "ingestion-timestamp", "table"};
        compare(new StockFormat("maxwell-json", COLUMNS), metadata, common, odd);
    }

    @Test
    void readsGoldenGate() throws Exception {
        String head =
                "{'table':'SHOP.GOODS','primary_keys':['id'],'op_ts':'2020-05-13 15:40:06.123999',"
                        + "'current_ts':'1969-05-13T15:40:07.987654','pos':'00143',";
        List<String> common =
                List.of(
                        head + "'op_type':'I','after':" + NEW + "}",
                        head + "'op_type':'U','before':" + OLD + ",'after':" + NEW + "}",
                        "{'op_type':'D','before':" + OLD + ",'op_ts':'2020-5-1'}");
        List<String> odd =
                List.of(
                        head + "'op_type':'T'}",
                        head + "'op_type':'U','after':" + NEW + "}",
                        "{'op_type':'I','after':{},'current_ts':'2020-05-13 15:40:07.000001'}",
                        "{'op_type':'I','after':{},'current_ts':'2020-05-13T15:40:07'}",
                        "{'op_type':'I','after':{},'op_ts':'2020-05-13T15:40:07'}");
        String[] metadata = {"event-timestamp", "table", "primary-keys", "ingestion-timestamp"};
        compare(new StockFormat("ogg-json", COLUMNS), metadata, common, odd);
    }

    @Test
    void followsProjections() throws Exception {
        StockFormat format =
                new StockFormat("maxwell-json", COLUMNS)
                        .metadata("table")
                        .project(new int[][] {{3}, {0}});
        new FormatComparison(format)
                .assertReads(
                        json(
                                "{'table':1.0,'type':'update','data':"
                                        + NEW
                                        + ",'old':{'weight':'x'}}"))
                .assertAllNative();
    }

    /** With and without metadata, and ignoring errors or not. */
    private static void compare(
            StockFormat format, String[] metadata, List<String> common, List<String> odd)
            throws Exception {
        List<byte[]> sound = new ArrayList<>(json(null, ""));
        sound.addAll(json(common.toArray(String[]::new)));
        List<byte[]> all = new ArrayList<>(sound);
        all.addAll(json(odd.toArray(String[]::new)));
        for (int i = 0; i < 4; i++) {
            format.metadata(i < 2 ? new String[0] : metadata)
                    .option("ignore-parse-errors", i % 2 == 1);
            FormatComparison comparison = new FormatComparison(format);
            comparison.assertReads(sound).assertAllNative();
            comparison.assertReads(all);
            comparison.assertReads(damaged(all, 600, i));
        }
    }
}
