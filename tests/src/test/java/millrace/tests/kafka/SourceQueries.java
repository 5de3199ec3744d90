package millrace.tests.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.LongPredicate;
import millrace.runtime.lines.FlinkLine;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import millrace.tests.harness.StateGauges;
import millrace.tests.harness.Text;
import org.apache.flink.table.api.StatementSet;

/** Queries over Kafka tables, which run together as one job on each engine. */
final class SourceQueries {
    /** What a job gave for each query, and how it ended. */
    private record Outcome(
            Map<String, Recording> results,
            String failure,
            SortedMap<String, Long> counters,
            List<String> topology,
            List<String> lineage) {}

    private final List<String> statements = new ArrayList<>();
    private final Map<String, Comparison> queries = new LinkedHashMap<>();
    private final Map<String, String> options = new HashMap<>();

    private Function<Recording, List<String>> observed = Text::changes;
    private LongPredicate decodedByFlink = records -> records == 0;

    SourceQueries set(String key, Object value) {
        options.put(key, value.toString());
        return this;
    }

    SourceQueries setUp(String statement) {
        statements.add(statement);
        return this;
    }

    SourceQueries table(String name, String columns, String... with) {
        return setUp(
                "CREATE TABLE %s (%s) WITH (%s)".formatted(name, columns, String.join(", ", with)));
    }

    SourceQueries query(String sql) {
        return query(Comparison.CHANGELOG, sql);
    }

    SourceQueries query(Comparison comparison, String sql) {
        queries.put(sql, comparison);
        return this;
    }

    /** Compares record timestamps, and the watermarks between the changes, too. */
    SourceQueries withEvents() {
        observed = Text::events;
        return this;
    }

    /** Otherwise C++ has to decode every record. */
    SourceQueries leavingToFlink(LongPredicate records) {
        decodedByFlink = records;
        return this;
    }

    Session session(Engine engine) {
        return new Session(engine, options)
                .set("pipeline.name", RecordCounters.JOB_NAME)
                .setUp(statements.toArray(String[]::new));
    }

    /** Returns stock's results, in the order of the queries. */
    List<List<String>> assertSame() throws Exception {
        Outcome stock = run(Engine.STOCK);
        assertThat(stock.failure).isNull();
        return compare(stock, run(Engine.MILLRACE));
    }

    /** Also the topology, the lineage and all counters, which it returns. */
    SortedMap<String, Long> assertSameCounters() throws Exception {
        Outcome stock = run(Engine.STOCK);
        Outcome actual = run(Engine.MILLRACE);
        assertThat(stock.failure).isNull();
        compare(stock, actual);
        assertThat(actual.counters).containsExactlyEntriesOf(stock.counters);
        assertThat(actual.topology).isEqualTo(stock.topology);
        assertThat(actual.lineage).isEqualTo(stock.lineage);
        assertThat(actual.lineage.isEmpty()).isEqualTo(FlinkLine.V1_20.isRunning());
        return stock.counters;
    }

    /** Returns the changes that the only query gave before both jobs failed for one cause. */
    List<String> assertSameFailure() throws Exception {
        Outcome stock = run(Engine.STOCK);
        assertThat(stock.failure).isNotNull();
        return compare(stock, run(Engine.MILLRACE)).get(0);
    }

    private List<List<String>> compare(Outcome stock, Outcome actual) {
        assertThat(actual.failure).isEqualTo(stock.failure);
        List<List<String>> results = new ArrayList<>();
        queries.forEach(
                (sql, comparison) -> {
                    List<String> expected = observed.apply(stock.results.get(sql));
                    try {
                        comparison.assertSame(expected, observed.apply(actual.results.get(sql)));
                    } catch (AssertionError e) {
                        throw new AssertionError(sql + ": " + e.getMessage(), e);
                    }
                    results.add(expected);
                });
        return results;
    }

    private Outcome run(Engine engine) throws Exception {
        Session session = session(engine);
        StatementSet inserts = session.tables().createStatementSet();
        Map<String, Recording> results = new HashMap<>();
        for (String sql : queries.keySet()) {
            results.put(sql, new Recording());
            inserts.addInsert(results.get(sql).descriptor(), session.tables().sqlQuery(sql));
        }
        inserts.execute();
        try (Job job = Job.justSubmitted().assertRunsOn(engine)) {
            assertNativeSources(job, engine);
            String failure = job.awaitFailure().map(Text::rootCause).orElse(null);
            if (engine.isNative()) {
                List<Long> counts = StateGauges.read(job, "recordsDecodedByFlink");
                assertThat(counts.stream().reduce(Long::sum).orElseThrow())
                        .as("the records that Flink decoded")
                        .matches(decodedByFlink::test);
            }
            return new Outcome(
                    results, failure, RecordCounters.take(job), job.topology(), lineageOf(job));
        }
    }

    private static List<String> lineageOf(Job job) {
        if (FlinkLine.V1_20.isRunning()) {
            return List.of(); // It has none.
        }
        return job.lineage().sources().stream()
                .flatMap(source -> source.datasets().stream())
                .map(data -> data.namespace() + " " + data.name() + " " + data.facets().keySet())
                .sorted()
                .toList();
    }

    static void assertNativeSources(Job job, Engine engine) {
        assertThat(job.nativeSources()).hasSize(engine.isNative() ? job.sourceCount() : 0);
    }
}
