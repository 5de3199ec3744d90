package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.apache.flink.core.execution.SavepointFormatType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A sink whose primary key is not the query's. The SQL cases have no such sink. */
class UpsertMaterializerTest {
    private static final String SOURCE =
            """
            CREATE TABLE changes (id INT, k INT, name STRING, price DECIMAL(38, 2) %s)
            WITH ('connector' = 'generated', 'count' = '3000', 'retractions' = 'true',
              'distinct' = 'k:60,name:3,price:3')""";
    private static final String UPSERT_KEY = ", PRIMARY KEY (id) NOT ENFORCED";
    private static final String STRATEGY = "table.exec.sink.upsert-materialize-strategy";

    @TempDir private Path directory;

    /** Stock Flink and Millrace take turns, on both backends, and hand over through savepoints. */
    @ParameterizedTest
    @CsvSource({
        "true, id, 0 ms, LEGACY",
        "false, 0, 0 ms, LEGACY",
        "false, 0, 1 h, LEGACY",
        "true, id, 1 h, VALUE",
        "false, 0, 0 ms, MAP",
        "true, id, 0 ms, ADAPTIVE"
    })
    void givesStocksChanges(boolean hasUpsertKey, String id, String ttl, String strategy)
            throws Exception {
        Map<String, String> options =
                Map.of(
                        "table.exec.state.ttl",
                        ttl,
                        STRATEGY + ".type",
                        strategy,
                        STRATEGY + ".adaptive.threshold.high",
                        "4",
                        STRATEGY + ".adaptive.threshold.low",
                        "2");
        Query query =
                new Query(
                        SOURCE.formatted(hasUpsertKey ? UPSERT_KEY : ""),
                        "id INT, name STRING, price DECIMAL(38, 2)",
                        "SELECT COALESCE(k, -1), %s, name, price FROM changes".formatted(id),
                        options);

        assertSameAsStock(query, STOCK, MILLRACE, MILLRACE, STOCK);
    }

    /** Stock Flink has no last turn, since it cannot emit such a row once it has restored it. */
    @Test
    void keepsMetadataColumns() throws Exception {
        Query query =
                new Query(
                        SOURCE.formatted(""),
                        "price DECIMAL(38, 2), note STRING METADATA",
                        "SELECT COALESCE(k, -1), price, name FROM changes",
                        Map.of());

        assertSameAsStock(query, STOCK, MILLRACE);
    }

    @Test
    void comparesFloatsInAnUpsertKeyByValue() throws Exception {
        String source =
                """
                CREATE TABLE ratios (ratio DOUBLE)
                WITH ('connector' = 'generated', 'count' = '300', 'extremes' = 'true', 'distinct' = 'ratio:30')""";
        Query query =
                new Query(
                        source,
                        "ratio DOUBLE, total BIGINT",
                        "SELECT CAST(COUNT(*) AS INT) % 3, ratio, COUNT(*) FROM ratios GROUP BY ratio",
                        Map.of());

        assertSameAsStock(query, MILLRACE);
    }

    /**
     * @param columns those of the sink, after its key
     */
    private record Query(
            String source, String columns, String select, Map<String, String> options) {}

    private void assertSameAsStock(Query query, Engine... turns) throws Exception {
        Comparison.CHANGELOG.assertSame(relay(List.of(STOCK), query), relay(List.of(turns), query));
    }

    private List<String> relay(List<Engine> engines, Query query) throws Exception {
        Recording sink = new Recording();
        String insert = "INSERT INTO latest " + query.select;
        String savepoint = null;
        for (int turn = 1; turn <= engines.size(); turn++) {
            Engine engine = engines.get(turn - 1);
            Session session =
                    new Session(engine, Session.CHECKPOINTS_ON_REQUEST)
                            .set(query.options)
                            .set("table.exec.sink.upsert-materialize", "FORCE")
                            .set("state.backend.type", turn % 2 == 0 ? "rocksdb" : "hashmap")
                            .setUp(query.source, sinkInto(sink, query.columns));
            if (savepoint != null) {
                session.set(Snapshot.RESTORE_PATH, savepoint);
            }
            Playback playback = session.holdAt((double) turn / engines.size());
            if (engine.isNative()) {
                assertThat(session.explain(insert).verdict()).isEqualTo("native");
            }
            session.tables().executeSql(insert);
            try (Job job = Job.justSubmitted().assertRunsOn(engine)) {
                job.awaitHeld(playback);
                savepoint = job.savepoint(directory, SavepointFormatType.CANONICAL);
            }
        }
        return Text.events(sink);
    }

    private static String sinkInto(Recording sink, String columns) {
        return "CREATE TABLE latest (k INT, %s, PRIMARY KEY (k) NOT ENFORCED) WITH (%s)"
                .formatted(columns, sink.options());
    }
}
