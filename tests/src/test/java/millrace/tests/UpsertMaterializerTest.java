package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.apache.flink.core.execution.SavepointFormatType;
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

    @TempDir private Path directory;

    /** Stock Flink and Millrace take turns, on both backends, and hand over through savepoints. */
    @ParameterizedTest
    @CsvSource({"true, id, 0 ms", "false, 0, 0 ms", "false, 0, 1 h"})
    void givesStocksChanges(boolean hasUpsertKey, String id, String ttl) throws Exception {
        String source = SOURCE.formatted(hasUpsertKey ? UPSERT_KEY : "");
        String insert =
                "INSERT INTO latest SELECT COALESCE(k, -1), %s, name, price FROM changes"
                        .formatted(id);

        Comparison.CHANGELOG.assertSame(
                relay(List.of(STOCK), source, insert, ttl),
                relay(List.of(STOCK, MILLRACE, MILLRACE, STOCK), source, insert, ttl));
    }

    private List<String> relay(List<Engine> engines, String source, String insert, String ttl)
            throws Exception {
        Recording sink = new Recording();
        String savepoint = null;
        for (int turn = 1; turn <= engines.size(); turn++) {
            Engine engine = engines.get(turn - 1);
            Session session =
                    new Session(engine, Session.CHECKPOINTS_ON_REQUEST)
                            .set("table.exec.state.ttl", ttl)
                            .set("table.exec.sink.upsert-materialize", "FORCE")
                            .set("state.backend.type", turn % 2 == 0 ? "rocksdb" : "hashmap")
                            .setUp(source, sinkInto(sink));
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

    private static String sinkInto(Recording sink) {
        return """
                CREATE TABLE latest (k INT, id INT, name STRING, price DECIMAL(38, 2),
                  PRIMARY KEY (k) NOT ENFORCED) WITH (%s)"""
                .formatted(sink.options());
    }
}
