package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import millrace.tests.cases.Udfs;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Explanation;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.ArgumentTrait;
import org.apache.flink.table.annotation.StateHint;
import org.apache.flink.table.functions.AsyncTableFunction;
import org.apache.flink.table.functions.ProcessTableFunction;
import org.apache.flink.types.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An operator whose work is foreign code or waiting stays Flink's, between two native ones. */
public class ForeignOperatorTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "AsyncCalc; SELECT k, async_length(name) AS n FROM halves",
                "AsyncCorrelate; SELECT k, n FROM halves, LATERAL TABLE(twice(id)) AS t (n)",
                "LookupJoin; SELECT h.k, n FROM halves h JOIN counted FOR SYSTEM_TIME AS OF h.pt c ON h.k = c.k",
                "ProcessTableFunction; SELECT k, n FROM totals(TABLE halves PARTITION BY k) AS r (k, n)"
            })
    void itSitsBetweenRowEdges(String operator, String inner) throws Exception {
        String query = "SELECT k, SUM(n) FROM (%s) GROUP BY k".formatted(inner);
        Session millrace = session(MILLRACE);
        Explanation explanation = millrace.explain(query);

        assertThat(explanation.verdict()).isEqualTo("native");
        assertThat(explanation.jvmParts()).containsExactly(operator + ": Flink's own operator");
        assertThat(explanation.rowEdges())
                .contains("Calc -> " + operator)
                .anyMatch(edge -> edge.matches(operator + " -> (Calc|GroupAggregate)"));
        Comparison.CHANGELOG.assertSame(
                Text.changes(session(STOCK).run(query)), Text.changes(millrace.run(query)));
    }

    private static Session session(Engine engine) {
        Session session = new Session(engine);
        session.tables().createTemporarySystemFunction("async_length", Udfs.AsyncLength.class);
        session.tables().createTemporarySystemFunction("twice", Twice.class);
        session.tables().createTemporarySystemFunction("totals", RunningTotal.class);
        return session.setUp(
                """
                CREATE TABLE t (id INT, k INT, name STRING, pt AS PROCTIME())
                WITH ('connector' = 'generated', 'count' = '3000')""",
                "CREATE VIEW halves AS SELECT id / 2 AS id, k, name, pt FROM t WHERE id > 5",
                "CREATE TABLE counted (k INT, n INT) WITH ('connector' = 'counting', 'mode' = 'async')");
    }

    /** The number, and its double. */
    public static final class Twice extends AsyncTableFunction<Integer> {
        public void eval(CompletableFuture<Collection<Integer>> result, Integer number) {
            result.complete(List.of(number, 2 * number));
        }
    }

    /** The sum of a key's ids so far, from Flink's own keyed state. */
    public static final class RunningTotal extends ProcessTableFunction<Integer> {
        /** The state. */
        public static final class Total {
            public int sum;
        }

        public void eval(
                @StateHint Total total, @ArgumentHint(ArgumentTrait.SET_SEMANTIC_TABLE) Row row) {
            total.sum += row.<Integer>getFieldAs("id");
            collect(total.sum);
        }
    }
}
