package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.api.StatementSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A native job has stock's vertices, operators, chains, edges and record counts. */
class TopologyTest {
    private static final String KEYS =
            """
            CREATE TABLE keys (k INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100000000',
              'fields.k.kind' = 'sequence', 'fields.k.start' = '1', 'fields.k.end' = '3000')""";

    /** The queries of one statement set. Their record counts do not depend on any race. */
    enum Shape {
        SOURCE_INTO_A_HASH_EXCHANGE("SELECT k, COUNT(*) FROM keys GROUP BY k"),
        SOURCE_INTO_TWO_KEYS_AND_A_ROW_SINK(
                "SELECT k, COUNT(*) FROM sales GROUP BY k",
                "SELECT name, COUNT(*) FROM sales GROUP BY name",
                "SELECT * FROM sales"),
        OPERATOR_INTO_TWO_KEYS_AND_A_ROW_SINK(
                "SELECT k, COUNT(*) FROM shared GROUP BY k",
                "SELECT w, COUNT(*) FROM shared GROUP BY w",
                "SELECT * FROM shared"),
        UNION_OF_ROWS_AND_BATCHES(
                "SELECT k, COUNT(*) FROM (SELECT k FROM keys UNION ALL SELECT k + 1 FROM sales) GROUP BY k",
                "SELECT k FROM keys UNION ALL SELECT k * 2 FROM keys"),
        JOIN_AND_SINGLETON(
                "SELECT COUNT(*), SUM(v) FROM keys JOIN sales ON keys.k = sales.id WHERE v > 50"),
        WINDOW_AND_TOP_N(
                """
                SELECT k, window_time, COUNT(*)
                FROM TABLE(HOP(TABLE sales, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '4' SECOND))
                GROUP BY k, window_start, window_end, window_time""",
                """
                SELECT k, id FROM (
                  SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) AS rn FROM sales)
                WHERE rn <= 2"""),
        MATCH_AND_OTHER_RANKINGS(
                """
                SELECT * FROM sales MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES B.id AS id
                  PATTERN (A B) DEFINE B AS B.v > A.v)""",
                """
                SELECT k, id FROM (
                  SELECT *, ROW_NUMBER() OVER (PARTITION BY name ORDER BY v) AS rn FROM sales)
                WHERE rn = 1""",
                """
                SELECT k, n FROM (
                  SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY n DESC) AS rn
                  FROM (SELECT k, id, COUNT(*) AS n FROM sales WHERE id < 9 GROUP BY k, id))
                WHERE rn <= 9""");

        private final List<String> queries;

        Shape(String... queries) {
            this.queries = List.of(queries);
        }
    }

    private record Run(List<String> graph, Map<String, Long> counts, List<Recording> sinks) {}

    @ParameterizedTest
    @EnumSource
    void byDefault(Shape shape) throws Exception {
        assertSameAsStock(shape, Map.of());
    }

    @ParameterizedTest
    @EnumSource
    void withObjectReuse(Shape shape) throws Exception {
        assertSameAsStock(shape, Map.of("pipeline.object-reuse", "true"));
    }

    @ParameterizedTest
    @EnumSource
    void withoutChaining(Shape shape) throws Exception {
        assertSameAsStock(shape, Map.of("pipeline.operator-chaining.enabled", "false"));
    }

    @ParameterizedTest
    @EnumSource
    void withUnalignedCheckpoints(Shape shape) throws Exception {
        Map<String, String> options = new HashMap<>(Session.CHECKPOINTS_ON_REQUEST);
        options.put("execution.checkpointing.unaligned.enabled", "true");
        assertSameAsStock(shape, options);
    }

    private static void assertSameAsStock(Shape shape, Map<String, String> options)
            throws Exception {
        Run stock = run(STOCK, shape, options);
        Run actual = run(MILLRACE, shape, options);

        assertThat(actual.graph).containsExactlyElementsOf(stock.graph);
        for (int sink = 0; sink < stock.sinks.size(); sink++) {
            Comparison.FINAL.assertSame(
                    Text.changes(stock.sinks.get(sink)), Text.changes(actual.sinks.get(sink)));
        }
        assertThat(actual.counts).isNotEmpty().containsExactlyInAnyOrderEntriesOf(stock.counts);
    }

    private static Run run(Engine engine, Shape shape, Map<String, String> options)
            throws Exception {
        Session session =
                Sales.session(engine)
                        .set(options)
                        .set("parallelism.default", 2)
                        .set("pipeline.name", RecordCounters.JOB_NAME)
                        .set("table.optimizer.reuse-optimize-block-with-digest-enabled", true)
                        .setUp(
                                KEYS,
                                "CREATE VIEW shared AS SELECT k, v * 2 AS w FROM sales WHERE v > 9");
        StatementSet statements = session.tables().createStatementSet();
        List<Recording> sinks = new ArrayList<>();
        for (String query : shape.queries) {
            Recording sink = new Recording();
            statements.addInsert(sink.descriptor(), session.tables().sqlQuery(query));
            sinks.add(sink);
        }
        statements.execute();
        try (Job job = Job.justSubmitted().assertRunsOn(engine)) {
            job.awaitEnd();
            return new Run(job.topology(), RecordCounters.take(job), sinks);
        }
    }
}
