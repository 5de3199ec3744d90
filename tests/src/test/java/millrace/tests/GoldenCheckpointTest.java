package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every checkpoint under tests/golden, written by an earlier build, still restores. When the stored
 * format gets another version, add a folder with -Dgolden.record=NAME and keep the others. A name
 * that starts with "incremental" is recorded, and restored, on RocksDB. One that ends with
 * "jvm-aggregates" is of another query, from a build that computed its functions in the JVM.
 */
class GoldenCheckpointTest {
    private static final Path GOLDEN = Path.of("golden").toAbsolutePath();
    private static final String JVM_AGGREGATES = "jvm-aggregates";

    private static final String AGGREGATES =
            """
            WITH latest AS (
              SELECT * FROM (
                SELECT *, ROW_NUMBER() OVER (PARTITION BY v ORDER BY pt DESC) AS rn FROM events)
              WHERE rn = 1)
            SELECT 'insertions' AS op, MOD(k, 3) AS g, FIRST_VALUE(name), LAST_VALUE(price),
              LISTAGG(DISTINCT name), ARRAY_AGG(v), PERCENTILE(v, 0.4), COUNT(DISTINCT v),
              MAX(id), JSON_OBJECTAGG(KEY CAST(id AS STRING) VALUE v)
              FROM events GROUP BY MOD(k, 3)
            UNION ALL SELECT 'updates', MOD(k, 3), FIRST_VALUE(name), LAST_VALUE(price),
              LISTAGG(name, '|'), ARRAY_AGG(v), PERCENTILE(id, 0.4),
              COUNT(DISTINCT name) + COUNT(DISTINCT name) FILTER (WHERE id > 100), MIN(id),
              JSON_ARRAYAGG(name)
              FROM latest GROUP BY MOD(k, 3)""";

    @TempDir Path directory;

    @Test
    void eachGoldenCheckpointGoesOnAsStockDoes() throws Exception {
        String name = System.getProperty("golden.record");
        if (name != null) {
            Path checkpoint = Path.of(URI.create(checkpointHalfway(MILLRACE, name)));
            assertThat(checkpoint.toFile().list()).containsExactly("_metadata");
            Path folder = Files.createDirectories(GOLDEN.resolve(name));
            Files.copy(checkpoint.resolve("_metadata"), folder.resolve("_metadata"));
        }
        Map<String, List<String>> stock = new HashMap<>();
        for (String query : List.of("", JVM_AGGREGATES)) {
            stock.put(query, changesAfter(checkpointHalfway(STOCK, query), STOCK, query));
        }

        File[] folders = GOLDEN.toFile().listFiles();
        assertThat(folders).as("checkpoints in " + GOLDEN).isNotEmpty();
        for (File folder : folders) {
            Comparison.FINAL.assertSame(
                    stock.get(folder.getName().endsWith(JVM_AGGREGATES) ? JVM_AGGREGATES : ""),
                    changesAfter(folder.toURI().toString(), MILLRACE, folder.getName()));
        }
    }

    private static String query(String name) {
        return name.endsWith(JVM_AGGREGATES) ? AGGREGATES : StatefulQuery.SQL;
    }

    /** The aggregates show the order of their rows, which must not race. */
    private static Session session(Engine engine, String name) {
        Session session = StatefulQuery.session(engine, name.endsWith(JVM_AGGREGATES) ? 1 : 2);
        return name.startsWith("incremental")
                ? session.set(IncrementalCheckpoint.OPTIONS)
                : session;
    }

    /** All state goes into the one metadata file, so that it can be moved. */
    private String checkpointHalfway(Engine engine, String name) throws Exception {
        Session session = session(engine, name);
        session.set("execution.checkpointing.data-inline-threshold", "1 mb");
        return Snapshot.RETAINED_CHECKPOINT.takeAt(
                0.5, session, query(name), new Recording(), directory);
    }

    private static List<String> changesAfter(String checkpoint, Engine engine, String name)
            throws Exception {
        return Text.changes(Snapshot.resume(checkpoint, session(engine, name), query(name)));
    }
}
