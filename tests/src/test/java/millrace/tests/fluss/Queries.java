package millrace.tests.fluss;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import millrace.tests.harness.StateGauges;
import millrace.tests.harness.Text;
import org.apache.flink.table.api.StatementSet;

/** Queries over Fluss's tables, which run as one job on each engine. No such job ends by itself. */
final class Queries {
    private record Query(String sql, int changes, Comparison comparison) {}

    private record Outcome(List<List<String>> results, Map<String, Long> counters) {}

    private final Fluss fluss;
    private final List<Query> queries = new ArrayList<>();
    private String[] statements = {};
    private LongPredicate decodedByFluss = rows -> rows == 0;

    Queries(Fluss fluss) {
        this.fluss = fluss;
    }

    /** Keeps each query's source apart, with its own projection. */
    private Session session(Engine engine) {
        return fluss.session(engine)
                .set("table.optimizer.reuse-source-enabled", false)
                .setUp(statements);
    }

    Queries setUp(String... statements) {
        this.statements = statements;
        return this;
    }

    /** Over one bucket, so that the order is known. */
    Queries add(String sql, int changes) {
        queries.add(new Query(sql, changes, Comparison.CHANGELOG));
        return this;
    }

    Queries addUnordered(String sql, int changes) {
        queries.add(new Query(sql, changes, Comparison.BAG));
        return this;
    }

    /** Otherwise C++ has to decode every row. */
    Queries leavingToFluss(LongPredicate rows) {
        decodedByFluss = rows;
        return this;
    }

    /** Compares changes, record timestamps and the sources' counters. Returns the changes. */
    List<List<String>> assertSame() throws Exception {
        Outcome stock = run(Engine.STOCK);
        Outcome actual = run(Engine.MILLRACE);
        for (int i = 0; i < queries.size(); i++) {
            try {
                queries.get(i).comparison.assertSame(stock.results.get(i), actual.results.get(i));
            } catch (AssertionError e) {
                throw new AssertionError(queries.get(i).sql + ": " + e.getMessage(), e);
            }
        }
        assertThat(actual.counters).isNotEmpty().isEqualTo(stock.counters);
        return stock.results;
    }

    /** Returns the root cause for which the only query fails on both engines. */
    String assertSameFailure() throws Exception {
        List<String> causes = new ArrayList<>();
        for (Engine engine : Engine.values()) {
            try (Job job = session(engine).start(queries.get(0).sql, new Recording())) {
                assertThat(job.nativeSources()).hasSize(engine.isNative() ? 1 : 0);
                causes.add(Text.rootCause(job.awaitFailure().orElseThrow()));
            }
        }
        assertThat(causes.get(1)).isEqualTo(causes.get(0));
        return causes.get(0);
    }

    static List<String> lines(Recording recording) {
        return recording.changes().stream()
                .map(change -> Text.change(change.row().get()) + " @" + change.timestamp())
                .toList();
    }

    private Outcome run(Engine engine) throws Exception {
        Session session = session(engine);
        StatementSet inserts = session.tables().createStatementSet();
        List<Recording> sinks = queries.stream().map(query -> new Recording()).toList();
        for (int i = 0; i < sinks.size(); i++) {
            inserts.addInsert(
                    sinks.get(i).descriptor(), session.tables().sqlQuery(queries.get(i).sql));
        }
        inserts.execute();
        try (Job job = Job.justSubmitted().assertRunsOn(engine)) {
            for (int i = 0; i < sinks.size(); i++) {
                Recording sink = sinks.get(i);
                Query query = queries.get(i);
                job.await(query.toString(), () -> sink.changes().size() >= query.changes);
            }
            if (engine.isNative()) {
                assertThat(job.nativeSources()).hasSize(job.sourceCount());
                List<Long> counts = StateGauges.read(job, "rowsDecodedByFluss");
                assertThat(counts.stream().reduce(Long::sum).orElseThrow())
                        .as("the rows that Fluss decoded")
                        .matches(decodedByFluss::test);
            }
            job.close();
            Map<String, Long> counters = RecordCounters.take(job);
            counters.keySet().removeIf(name -> !name.matches(".* Source: .* numRecords(In|Out)"));
            return new Outcome(sinks.stream().map(Queries::lines).toList(), counters);
        }
    }
}
