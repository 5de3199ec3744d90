package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A user function with state sees the calls that stock Flink makes, in the same order. */
public class StatefulFunctionTest {
    private static final List<String> CALLS = Collections.synchronizedList(new ArrayList<>());

    private record Run(List<String> changes, List<String> calls) {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT tick(id), tick(k) FROM sales",
                "SELECT tick(id), tick(id) + 1, UPPER(name) FROM sales WHERE MOD(tick(k), 3) > 0",
                "SELECT CASE WHEN k > 0 THEN tick(id) ELSE tick(tick(k) + 1) END FROM sales",
                "SELECT id FROM sales WHERE k > 0 AND MOD(tick(id), 2) = 0 OR MOD(tick(k), 5) = 0"
            })
    void callsOf(String query) throws Exception {
        Run stock = run(STOCK, query);
        Run actual = run(MILLRACE, query);

        assertThat(stock.calls).startsWith("open").endsWith("close");
        Comparison.CHANGELOG.assertSame(stock.calls, actual.calls);
        Comparison.CHANGELOG.assertSame(stock.changes, actual.changes);
    }

    private static Run run(Engine engine, String query) throws Exception {
        CALLS.clear();
        Session session = Sales.session(engine);
        session.tables().createTemporarySystemFunction("tick", Tick.class);
        return new Run(Text.changes(session.run(query)), List.copyOf(CALLS));
    }

    /** Counts the calls of its instance. */
    public static final class Tick extends ScalarFunction {
        private int calls;

        @Override
        public void open(FunctionContext context) {
            CALLS.add("open");
        }

        public Integer eval(Integer argument) {
            CALLS.add("eval " + argument);
            return ++calls;
        }

        @Override
        public boolean isDeterministic() {
            return false;
        }

        @Override
        public void close() {
            CALLS.add("close");
        }
    }
}
