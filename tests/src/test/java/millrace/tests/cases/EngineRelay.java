package millrace.tests.cases;

import static millrace.tests.harness.Snapshot.CANONICAL_SAVEPOINT;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.util.FileUtils;

/**
 * Hands a query from stock Flink to Millrace and back through savepoints, with a third of the rows
 * for each. Most queries' changes depend on the parallelism, so one more job changes that, and gets
 * no rows.
 */
final class EngineRelay {
    private static final List<String> BACKENDS = List.of("hashmap", "rocksdb");

    private EngineRelay() {}

    static List<String> changesOf(Query query) throws Exception {
        int turn = query.name().hashCode();
        Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "relay");
        Recording early = new Recording();
        try {
            Session first = session(query, Engine.STOCK, turn);
            String path = CANONICAL_SAVEPOINT.takeAt(1 / 3.0, first, query.sql(), early, folder);

            Session second =
                    session(query, Engine.MILLRACE, turn + 1).set(Snapshot.RESTORE_PATH, path);
            path = CANONICAL_SAVEPOINT.takeAt(2 / 3.0, second, query.sql(), early, folder);

            Session wider = session(query, Engine.MILLRACE, turn).set(Snapshot.RESTORE_PATH, path);
            int parallelism = wider.tables().getConfig().get(CoreOptions.DEFAULT_PARALLELISM);
            wider.set(CoreOptions.DEFAULT_PARALLELISM.key(), parallelism + 1);
            path = CANONICAL_SAVEPOINT.takeAt(2 / 3.0, wider, query.sql(), early, folder);

            List<String> changes = new ArrayList<>(Text.changes(early));
            Session last = session(query, Engine.STOCK, turn + 1);
            changes.addAll(Text.changes(Snapshot.resume(path, last, query.sql())));
            return changes;
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    /** Chains, and with them operator IDs, would change with the parallelism. */
    private static Session session(Query query, Engine engine, int turn) {
        return new Session(engine)
                .set("pipeline.operator-chaining.enabled", false)
                .set("state.backend.type", BACKENDS.get(turn & 1))
                .setUp(query.setUp().toArray(String[]::new));
    }
}
