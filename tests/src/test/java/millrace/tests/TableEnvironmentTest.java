package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.apache.flink.table.api.Expressions.$;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.api.CompiledPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways to start a job from a TableEnvironment. The SQL cases cover collecting a query. */
class TableEnvironmentTest {
    private static final Pattern NODE_NUMBER = Pattern.compile("\"(id|source|target)\" : (\\d+)");
    private static final String INSERT = "INSERT INTO results " + StatefulQuery.SQL;

    @Test
    void tableApi() throws Exception {
        Comparison.CHANGELOG.assertSame(withTableApi(STOCK), withTableApi(MILLRACE));
    }

    @Test
    void statementSet() throws Exception {
        List<Recording> stock = withStatementSet(STOCK);
        List<Recording> actual = withStatementSet(MILLRACE);

        for (int sink = 0; sink < stock.size(); sink++) {
            Comparison.CHANGELOG.assertSame(
                    Text.changes(stock.get(sink)), Text.changes(actual.get(sink)));
        }
    }

    @Test
    void aCompiledPlanIsStocksAndRunsNatively(@TempDir Path directory) throws Exception {
        Recording sink = new Recording();
        Path stockPlan = directory.resolve("stock.json");
        Path ourPlan = directory.resolve("millrace.json");
        withResults(STOCK, sink).setUp("COMPILE PLAN '%s' FOR %s".formatted(stockPlan, INSERT));
        withResults(MILLRACE, sink).setUp("COMPILE PLAN '%s' FOR %s".formatted(ourPlan, INSERT));

        assertThat(renumbered(ourPlan)).isEqualTo(renumbered(stockPlan));

        withResults(MILLRACE, sink).setUp("EXECUTE PLAN '%s'".formatted(stockPlan));
        Job.justSubmitted().assertRunsOn(MILLRACE).awaitEnd();
        Comparison.FINAL.assertSame(
                Text.changes(StatefulQuery.session(STOCK, 2).run(StatefulQuery.SQL)),
                Text.changes(sink));
    }

    @Test
    void aCompiledPlanCanBeExplainedAndRunTwice() throws Exception {
        Recording sink = new Recording();
        CompiledPlan plan =
                Sales.session(MILLRACE)
                        .setUp(
                                "CREATE TABLE totals (k INT, n BIGINT, total BIGINT) WITH (%s)"
                                        .formatted(sink.options()))
                        .tables()
                        .compilePlanSql("INSERT INTO totals " + Sales.TOTALS);
        String json = plan.asJsonString();
        List<String> stock = Text.changes(Sales.session(STOCK).run(Sales.TOTALS));

        for (int run = 0; run < 2; run++) {
            plan.explain();
            plan.execute();
            Job.justSubmitted().assertRunsOn(MILLRACE).awaitEnd();
            List<String> all = Text.changes(sink);
            Comparison.CHANGELOG.assertSame(stock, all.subList(run * stock.size(), all.size()));
        }
        assertThat(plan.asJsonString()).isEqualTo(json);
    }

    @Test
    void batchModeIsUntouched() throws Exception {
        Session batch =
                new Session(MILLRACE, Map.of("execution.runtime-mode", "batch")).setUp(Sales.TABLE);
        Recording sink = new Recording();

        assertThat(batch.explain(Sales.TOTALS).hasSection()).isFalse();
        batch.tables().sqlQuery(Sales.TOTALS).executeInsert(sink.descriptor());
        Job.justSubmitted().assertRunsOn(STOCK).awaitEnd();
        Comparison.FINAL.assertSame(
                Text.changes(Sales.session(STOCK).run(Sales.TOTALS)), Text.changes(sink));
    }

    @Test
    void theContextClassLoaderIsLeftAsItWas() throws Exception {
        ClassLoader before = Thread.currentThread().getContextClassLoader();

        Sales.session(MILLRACE).run(Sales.TOTALS);

        assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(before);
    }

    private static List<String> withTableApi(Engine engine) throws Exception {
        Recording sink = new Recording();
        Sales.session(engine)
                .tables()
                .from("sales")
                .filter($("v").isGreater(3))
                .groupBy($("name"))
                .select($("name"), $("v").sum(), $("k").count().distinct())
                .executeInsert(sink.descriptor());
        Job.justSubmitted().assertRunsOn(engine).awaitEnd();
        return Text.changes(sink);
    }

    private static List<Recording> withStatementSet(Engine engine) throws Exception {
        List<Recording> sinks = List.of(new Recording(), new Recording());
        Sales.session(engine)
                .setUp(
                        "CREATE TABLE totals (k INT, n BIGINT, total BIGINT) WITH (%s)"
                                .formatted(sinks.get(0).options()),
                        "CREATE TABLE costly (id INT, name STRING) WITH (%s)"
                                .formatted(sinks.get(1).options()),
                        """
                        EXECUTE STATEMENT SET BEGIN
                        INSERT INTO totals %s;
                        INSERT INTO costly SELECT id, name FROM sales WHERE v > 400;
                        END"""
                                .formatted(Sales.TOTALS));
        Job.justSubmitted().assertRunsOn(engine).awaitEnd();
        return sinks;
    }

    private static Session withResults(Engine engine, Recording sink) {
        return StatefulQuery.session(engine, 2)
                .setUp(
                        "CREATE TABLE results (op STRING, a BIGINT, b BIGINT, c DECIMAL(38, 2)) WITH (%s)"
                                .formatted(sink.options()));
    }

    /** Flink numbers plan nodes through the whole JVM. This numbers them within the file. */
    private static String renumbered(Path plan) throws Exception {
        Map<String, Integer> numbers = new HashMap<>();
        return NODE_NUMBER
                .matcher(Files.readString(plan))
                .replaceAll(
                        match -> {
                            numbers.putIfAbsent(match.group(2), numbers.size());
                            return match.group(1) + " " + numbers.get(match.group(2));
                        });
    }
}
