package millrace.tests.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;

/**
 * Runs statements on Kafka tables. On Millrace, a table whose name starts with {@code kafka_} must
 * have no row edge, so that C++ does its decoding or encoding.
 */
public final class KafkaJobs {
    /** What a test does on one engine. The results' texts are compared. */
    public interface Scenario {
        List<?> run(Session session) throws Exception;
    }

    private KafkaJobs() {}

    /** Runs the scenario in a new session of each engine, and returns stock's result. */
    public static List<String> assertSame(Comparison comparison, Scenario scenario)
            throws Exception {
        List<String> stock = texts(scenario.run(new Session(Engine.STOCK)));
        comparison.assertSame(stock, texts(scenario.run(new Session(Engine.MILLRACE))));
        return stock;
    }

    /** The changes of a query that ends. */
    public static List<String> select(Session session, String query) throws Exception {
        assertNativeCodecs(session, query);
        return Text.changes(session.run(query));
    }

    /** Starts an INSERT or a statement set. */
    public static Job start(Session session, String insert) throws Exception {
        assertNativeCodecs(session, insert);
        return session.start(insert);
    }

    /** Runs an INSERT or a statement set to its end. */
    public static void insert(Session session, String insert) throws Exception {
        try (Job job = start(session, insert)) {
            job.awaitEnd();
        }
    }

    public static void assertNativeCodecs(Session session, String sql) {
        if (session.engine().isNative()) {
            assertThat(session.explain(sql).rowEdges()).noneMatch(edge -> edge.contains("kafka_"));
        }
    }

    private static List<String> texts(List<?> results) {
        return results.stream().map(String::valueOf).toList();
    }
}
