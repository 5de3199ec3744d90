package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.functions.TableFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's table function that fails, collects at the end of its input, or never returns. */
public class TableFunctionTest {
    private static final AtomicLong COLLECTED = new AtomicLong();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, n FROM t LEFT JOIN LATERAL TABLE(countdown(id, 0)) AS c (n) ON TRUE",
                "SELECT id, n FROM t LEFT JOIN LATERAL TABLE(countdown(id, 1502)) AS c (n) ON TRUE",
                "SELECT id, 9 / (id - 1498) FROM t, LATERAL TABLE(countdown(id, 1502)) AS c (n)",
                "SELECT id, n FROM t, LATERAL TABLE(countdown(id, 1502)) AS c (n) WHERE 9 / (id - 1498) < n"
            })
    void theRowsAndTheEndAreStocks(String query) throws Exception {
        List<String> stock = outcome(STOCK, query);

        assertThat(stock).hasSizeGreaterThan(1000);
        Comparison.CHANGELOG.assertSame(stock, outcome(MILLRACE, query));
    }

    @Test
    void anEndlessCallDeliversRowsAndIsCancelled() throws Exception {
        Recording sink = new Recording();
        String query = "SELECT id, n FROM t, LATERAL TABLE(endless(id)) AS e (n) WHERE n < id";
        try (Job job = session(MILLRACE).start(query, sink)) {
            job.await("many batches were collected", () -> COLLECTED.get() > 100_000);

            assertThat(Text.changes(sink)).containsExactly("+I (1, 0)");
        }
    }

    /** The changes, and then the class of the root cause if the job failed. */
    private static List<String> outcome(Engine engine, String query) throws Exception {
        Recording sink = new Recording();
        try (Job job = session(engine).start(query, sink)) {
            String end = job.awaitFailure().map(e -> Text.rootCause(e).split(":")[0]).orElse("");
            List<String> lines = new ArrayList<>(Text.changes(sink));
            lines.add(end);
            return lines;
        }
    }

    private static Session session(Engine engine) {
        Session session = new Session(engine);
        session.tables().createTemporarySystemFunction("countdown", Countdown.class);
        session.tables().createTemporarySystemFunction("endless", Endless.class);
        return session.setUp(
                "CREATE TABLE t (id INT) WITH ('connector' = 'generated', 'count' = '3000')");
    }

    /** Up to three rows a call, and the number of calls at the end. */
    public static final class Countdown extends TableFunction<Integer> {
        private int calls;

        public void eval(Integer id, Integer failing) {
            calls++;
            for (int left = id % 4; left > 0; left--) {
                collect(left);
            }
            if (id.equals(failing)) {
                throw new IllegalStateException("a bad row");
            }
        }

        @Override
        public void finish() {
            collect(calls);
        }
    }

    /** Ends only if {@code collect} throws. */
    public static final class Endless extends TableFunction<Long> {
        public void eval(Integer id) {
            while (true) {
                collect(COLLECTED.getAndIncrement());
            }
        }
    }
}
