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
import millrace.tests.harness.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every checkpoint under tests/golden, written by an earlier build, still restores. When the stored
 * format gets another version, add a folder with -Dgolden.record=NAME and keep the others. A name
 * that starts with "incremental" is recorded, and restored, on RocksDB.
 */
class GoldenCheckpointTest {
    private static final Path GOLDEN = Path.of("golden").toAbsolutePath();

    @TempDir Path directory;

    @Test
    void eachGoldenCheckpointGoesOnAsStockDoes() throws Exception {
        String name = System.getProperty("golden.record");
        if (name != null) {
            Path checkpoint = Path.of(URI.create(checkpointHalfway(session(MILLRACE, name))));
            assertThat(checkpoint.toFile().list()).containsExactly("_metadata");
            Path folder = Files.createDirectories(GOLDEN.resolve(name));
            Files.copy(checkpoint.resolve("_metadata"), folder.resolve("_metadata"));
        }
        List<String> stock =
                changesAfter(checkpointHalfway(session(STOCK, "")), session(STOCK, ""));

        File[] folders = GOLDEN.toFile().listFiles();
        assertThat(folders).as("checkpoints in " + GOLDEN).isNotEmpty();
        for (File folder : folders) {
            Comparison.FINAL.assertSame(
                    stock,
                    changesAfter(folder.toURI().toString(), session(MILLRACE, folder.getName())));
        }
    }

    private static Session session(Engine engine, String name) {
        Session session = StatefulQuery.session(engine, 2);
        return name.startsWith("incremental")
                ? session.set(IncrementalCheckpoint.OPTIONS)
                : session;
    }

    /** All state goes into the one metadata file, so that it can be moved. */
    private String checkpointHalfway(Session session) throws Exception {
        session.set("execution.checkpointing.data-inline-threshold", "1 mb");
        return Snapshot.RETAINED_CHECKPOINT.takeAt(
                0.5, session, StatefulQuery.SQL, new Recording(), directory);
    }

    private static List<String> changesAfter(String checkpoint, Session session) throws Exception {
        return Text.changes(Snapshot.resume(checkpoint, session, StatefulQuery.SQL));
    }
}
