package millrace.tests.cases;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Await;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.function.ThrowingConsumer;

/** Runs the queries of one case file, in the file's order, each after the set-up before it. */
final class CaseSession {
    private final Engine engine;
    private final Map<String, String> options;
    private Session session;
    private int statementsDone;

    CaseSession(Engine engine, Map<String, String> options) {
        this.engine = engine;
        this.options = options;
    }

    /** With a sink, as the job has: without one, Flink may plan for other kinds of change. */
    Explanation explain(Query query) {
        Table table = sessionFor(query).tables().sqlQuery(query.sql());
        return new Explanation(table.insertInto(new Recording().descriptor()).explain());
    }

    int parallelism(Query query) {
        return sessionFor(query).tables().getConfig().get(CoreOptions.DEFAULT_PARALLELISM);
    }

    /** Collects the query's result, while {@code steer} checks or disturbs its job. */
    Result run(Query query, Comparison compare, ThrowingConsumer<Job, Exception> steer)
            throws Exception {
        TableResult table = sessionFor(query).tables().executeSql(query.sql());
        try (Job job = Job.justSubmitted()) {
            FutureTask<Result> result = new FutureTask<>(() -> collect(table, compare));
            new Thread(result, "collect " + query.name()).start();
            steer.accept(job);
            return Await.result(result);
        }
    }

    private static Result collect(TableResult table, Comparison compare) {
        List<String> changes = new ArrayList<>();
        try (CloseableIterator<Row> rows = table.collect()) {
            rows.forEachRemaining(row -> changes.add(Text.change(row)));
        } catch (Exception e) {
            return Result.failure(compare, e);
        }
        return new Result(compare, compare.reduce(changes));
    }

    Session sessionFor(Query query) {
        if (session == null) {
            session = new Session(engine, options);
        }
        for (; statementsDone < query.setUp().size(); statementsDone++) {
            session.setUp(query.setUp().get(statementsDone));
        }
        return session;
    }
}
