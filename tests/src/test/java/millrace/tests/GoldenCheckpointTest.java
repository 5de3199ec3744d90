package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every checkpoint under tests/golden, written by an earlier build, still restores. When the stored
 * format gets another version, add a folder with -Dgolden.record=NAME and keep the others. A name
 * that starts with "incremental" is recorded, and restored, on RocksDB. Its end names its {@link
 * GoldenQuery}.
 */
class GoldenCheckpointTest {
    private static final Path GOLDEN = Path.of("golden").toAbsolutePath();

    @TempDir Path directory;

    @Test
    void eachGoldenCheckpointGoesOnAsStockDoes() throws Exception {
        String recorded = System.getProperty("golden.record");
        for (String name : recorded == null ? new String[0] : recorded.split(",")) {
            Path checkpoint = Path.of(URI.create(checkpointHalfway(MILLRACE, name)));
            assertThat(checkpoint.toFile().list()).containsExactly("_metadata");
            Path folder = Files.createDirectories(GOLDEN.resolve(name));
            Files.copy(checkpoint.resolve("_metadata"), folder.resolve("_metadata"));
        }

        File[] folders = GOLDEN.toFile().listFiles();
        assertThat(folders).as("checkpoints in " + GOLDEN).isNotEmpty();
        for (File folder : folders) {
            String name = folder.getName();
            Comparison.FINAL.assertSame(
                    changesAfter(checkpointHalfway(STOCK, name), STOCK, name),
                    changesAfter(folder.toURI().toString(), MILLRACE, name));
        }
    }

    private static Session session(Engine engine, String name) {
        Session session = StatefulQuery.session(engine, 2).set(GoldenQuery.ofFolder(name).options);
        return engine == MILLRACE && name.startsWith("incremental")
                ? session.set(IncrementalCheckpoint.OPTIONS)
                : session;
    }

    /** All state goes into the one metadata file, so that it can be moved. */
    private String checkpointHalfway(Engine engine, String name) throws Exception {
        Session session = session(engine, name);
        session.set("execution.checkpointing.data-inline-threshold", "1 mb");
        return Snapshot.RETAINED_CHECKPOINT.takeAt(
                0.5, session, GoldenQuery.ofFolder(name).sql, new Recording(), directory);
    }

    private static List<String> changesAfter(String checkpoint, Engine engine, String name)
            throws Exception {
        String query = GoldenQuery.ofFolder(name).sql;
        return Text.changes(Snapshot.resume(checkpoint, session(engine, name), query));
    }
}
