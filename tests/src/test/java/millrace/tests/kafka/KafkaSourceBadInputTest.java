package millrace.tests.kafka;

import static millrace.tests.kafka.Topic.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages that Flink skips, reads in part or fails on, among good ones. */
class KafkaSourceBadInputTest {
    private static final String COLUMNS = "k INT, n INT, `offset` BIGINT METADATA VIRTUAL";
    private static final String KEYED =
            """
            'key.format' = 'json', 'value.format' = 'json',
            'value.fields-include' = 'EXCEPT_KEY'""";
    private static final String LENIENT =
            "'key.json.ignore-parse-errors' = 'true', 'value.json.ignore-parse-errors' = 'true'";

    /** With a place for a field's name. */
    private static final List<String> BAD =
            Arrays.asList(
                    null,
                    "",
                    " ",
                    "{\"%s\":",
                    "{\"%s\":\"x\"}",
                    "{\"%s\":1,\"%<s\":2}",
                    "{\"%s\":99999999999}",
                    "[{\"%s\":1},{\"%<s\":",
                    "[{\"%s\":1},7,{\"%<s\":3}]",
                    "{\"z\":" + "[".repeat(2000) + "]".repeat(2000) + ",\"%s\":5}",
                    "\uFEFF{\"%s\":6}",
                    "no json");

    private static String good(String field, int value) {
        return "{\"%s\":%d}".formatted(field, value);
    }

    private static String bad(String field, Random random) {
        String text = BAD.get(random.nextInt(BAD.size()));
        return text == null ? null : text.formatted(field);
    }

    @Test
    void skipsWhatStockSkipsAndLosesNoNeighbour() throws Exception {
        Random random = new Random(1);
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            // Each third of a thousand has more bad messages, up to nothing else.
            int oneIn = new int[] {50, 3, 1}[i % 1000 / 334];
            String key = random.nextInt(2 * oneIn) == 0 ? bad("k", random) : good("k", i % 40);
            String value = random.nextInt(oneIn) == 0 ? bad("n", random) : good("n", i);
            messages.add(Message.of(key, value));
        }
        Topic topic = Kafka.shared().topic(1).write(messages);
        String kafka = String.join(", ", topic.options("kafka"), WHOLE);
        String lenient = "'format' = 'json', 'json.ignore-parse-errors' = 'true'";
        new SourceQueries()
                .withEvents()
                .leavingToFlink(records -> records > 1000 && records < 5000)
                .table("plain", COLUMNS, kafka, lenient)
                .table("bare", "n INT", kafka, lenient)
                .table("keyed", COLUMNS, kafka, KEYED, "'key.fields' = 'k'", LENIENT)
                .query("SELECT * FROM plain")
                .query("SELECT n + 1 FROM bare")
                .query("SELECT * FROM keyed")
                .assertSame();
    }

    @Test
    void skipsBadUpserts() throws Exception {
        Random random = new Random(2);
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            String key = random.nextInt(9) == 0 ? "no json" : good("k", i % 10);
            String value = random.nextInt(3) == 0 ? bad("n", random) : good("n", i);
            messages.add(Message.of(key, random.nextInt(4) == 0 ? null : value));
        }
        Topic topic = Kafka.shared().topic(1).write(messages);
        new SourceQueries()
                .leavingToFlink(records -> records > 100 && records < 750)
                .table(
                        "t",
                        COLUMNS + ", PRIMARY KEY (k) NOT ENFORCED",
                        topic.options("upsert-kafka"),
                        "'scan.bounded.mode' = 'latest-offset'",
                        KEYED,
                        LENIENT)
                .query("SELECT * FROM t")
                .assertSame();
    }

    @Test
    void failsAtTheSameOffsetBehindTheRowsOfThatMessage() throws Exception {
        List<String> changes = failOn(Message.of(good("k", 0), "[{\"n\":-1},{\"n\":\"x\"}]"));
        assertThat(changes).hasSize(699).last().isEqualTo("+I (0, -1, 700)");
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {" ", "{\"k\":", "no json"})
    void failsOnABadKeyOrValue(String text) throws Exception {
        assertThat(failOn(Message.of(text, good("n", 0)))).hasSize(698);
        assertThat(failOn(Message.of(good("k", 0), text))).hasSize(698);
    }

    /** An empty message and a tombstone come first, and give no row. */
    private static List<String> failOn(Message bad) throws Exception {
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < 900; i++) {
            String value = i == 5 ? "" : i == 6 ? null : good("n", i);
            messages.add(i == 700 ? bad : Message.of(good("k", i), value));
        }
        Topic topic = Kafka.shared().topic(1).write(messages);
        return new SourceQueries()
                .leavingToFlink(records -> records == 1)
                .table("t", COLUMNS, topic.options("kafka"), WHOLE, KEYED, "'key.fields' = 'k'")
                .query("SELECT * FROM t")
                .assertSameFailure();
    }

    @Tag("long")
    @Test
    void readsMessagesThatAreLargerThanABatch() throws Exception {
        List<Message> messages = new ArrayList<>();
        for (int size : new int[] {1, 3 << 20, 2, 3 << 20, 20 << 20, 3}) {
            messages.add(Message.of("{\"s\":\"%s\"}".formatted("x".repeat(size - size / 10))));
        }
        Topic topic = Kafka.shared().topic(1).write(messages);
        List<List<String>> results =
                new SourceQueries()
                        .leavingToFlink(records -> records <= 1)
                        .table("t", "s STRING", topic.options("kafka"), WHOLE, "'format' = 'json'")
                        .query("SELECT CHAR_LENGTH(s) FROM t")
                        .assertSame();
        assertThat(results.get(0)).hasSize(messages.size());
    }
}
