package millrace.tests.kafka;

import static millrace.tests.kafka.Topic.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.TableFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Under json.ignore-parse-errors, Flink drops a row that fails in the source's chain. */
class KafkaLenientSourceTest {
    private static final int ROWS = 700;
    private static final String LENIENT = "'format' = 'json', 'json.ignore-parse-errors' = 'true'";
    private static final String COLUMNS =
            "id INT, s STRING, m MAP<STRING, INT>, t TIMESTAMP(3), WATERMARK FOR t AS t";

    private static String table;

    public static class Parse extends ScalarFunction {
        public Integer eval(String text) {
            return Integer.valueOf(text);
        }
    }

    /** It fails between a row's results. */
    public static class OneAndParsed extends TableFunction<Integer> {
        public void eval(String text) {
            collect(1);
            collect(Integer.valueOf(text));
        }
    }

    @BeforeAll
    static void writeRows() throws Exception {
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < ROWS; i++) {
            boolean bad = i % 7 == 0 || (i > 300 && i < 400) || i == ROWS - 1;
            String time = "\"2025-01-01 00:%02d:%02d\"".formatted(i / 60, i % 60);
            messages.add(
                    Message.of(
                            "{\"id\":%d,\"s\":\"%s\",\"t\":%s}"
                                    .formatted(i, bad ? "x" : i, i % 5 == 0 ? null : time)));
        }
        table = Kafka.shared().topic(1).write(messages).options("kafka") + ", " + WHOLE;
    }

    @Test
    void dropsTheRowsThatStockDrops() throws Exception {
        SourceQueries queries =
                new SourceQueries()
                        .setUp("CREATE FUNCTION parsed AS '" + Parse.class.getName() + "'")
                        .setUp("CREATE FUNCTION pair AS '" + OneAndParsed.class.getName() + "'");
        List<String> statements =
                List.of(
                        "SELECT CAST(s AS INT), 100 / MOD(id, 9) FROM %s WHERE id <> 8",
                        "SELECT id, parsed(s) FROM %s",
                        "SELECT id, n FROM %s LEFT JOIN LATERAL TABLE(pair(s)) AS p(n) ON TRUE",
                        "SELECT id, t FROM %s",
                        """
                        SELECT window_start, COUNT(*)
                        FROM TABLE(TUMBLE(TABLE %s, DESCRIPTOR(t), INTERVAL '1' MINUTE))
                        GROUP BY window_start, window_end""");
        for (int i = 0; i < statements.size(); i++) {
            queries.table("t" + i, COLUMNS, table, LENIENT)
                    .query(statements.get(i).formatted("t" + i));
        }
        String computed =
                """
                id INT, s STRING, e AS TO_TIMESTAMP_LTZ(CAST(s AS BIGINT), 3),
                WATERMARK FOR e AS e""";
        List<List<String>> results =
                queries.table("marked", computed, table, LENIENT)
                        .query("SELECT id FROM marked")
                        .assertSame();
        assertThat(results.get(3)).hasSize(ROWS - ROWS / 5);
        assertThat(results.get(5)).hasSize(ROWS);
    }

    @Test
    void dropsTheRowsThatAKafkaSinkRefuses() throws Exception {
        List<String> written =
                KafkaJobs.assertSame(
                        Comparison.CHANGELOG,
                        session -> {
                            Topic out = Kafka.shared().topic(1);
                            session.setUp(
                                    "CREATE TABLE kafka_in (%s) WITH (%s, %s)"
                                            .formatted(COLUMNS, table, LENIENT),
                                    """
                                    CREATE TABLE kafka_out (id INT NOT NULL, m MAP<STRING, INT>)
                                    WITH (%s, 'format' = 'json')"""
                                            .formatted(out.options("kafka")));
                            KafkaJobs.insert(
                                    session,
                                    """
                                    INSERT INTO kafka_out
                                    SELECT IF(t IS NULL, CAST(NULL AS INT), id),
                                      MAP[NULLIF(s, 'x'), 1]
                                    FROM kafka_in""");
                            return out.read().stream().map(Message::valueText).toList();
                        });
        assertThat(written).hasSizeBetween(ROWS / 2, ROWS - ROWS / 4);
    }

    @Tag("long")
    @Test
    void dropsThemBehindARowEdgeToo() throws Exception {
        String declined = LENIENT + ", 'key.format' = 'foreign', 'key.fields' = 'id'";
        Topic topic =
                Kafka.shared()
                        .topic(1)
                        .write(
                                Message.of("{}", "{\"s\":\"1\"}"),
                                Message.of("{}", "{\"s\":\"x\"}"),
                                Message.of("{}", "{\"s\":\"3\"}"));
        for (Engine engine : Engine.values()) {
            Session session =
                    new SourceQueries()
                            .table("t", COLUMNS, topic.options("kafka"), WHOLE, declined)
                            .session(engine);
            assertThat(Text.changes(session.run("SELECT CAST(s AS INT) FROM t")))
                    .containsExactly("+I (1)", "+I (3)");
        }
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void failsWhereTheOperatorIsNotChained(Engine engine) throws Exception {
        SourceQueries unchained =
                new SourceQueries()
                        .set("pipeline.operator-chaining.enabled", false)
                        .table("t", COLUMNS, table, LENIENT);
        SourceQueries rebalanced =
                new SourceQueries().table("t", COLUMNS, table, LENIENT, "'scan.parallelism' = '2'");
        for (SourceQueries queries : List.of(unchained, rebalanced)) {
            Session session = queries.session(engine);
            try (Job job = session.start("SELECT CAST(s AS INT) FROM t", new Recording())) {
                assertThat(job.awaitFailure().map(Text::rootCause).orElseThrow())
                        .startsWith("java.lang.NumberFormatException");
            }
        }
    }
}
