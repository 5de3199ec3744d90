package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Cluster;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whichever copy of the keyed state is destroyed, the other one serves. */
class LocalRecoveryTest {
    @TempDir static Path local;
    private static Cluster cluster;

    @TempDir Path remote;

    @BeforeAll
    static void start() throws Exception {
        Map<String, String> options =
                Map.of(
                        "execution.state-recovery.from-local",
                        "true",
                        "execution.checkpointing.local-backup.dirs",
                        local.toString());
        cluster = new Cluster(1, 1, options);
    }

    @AfterAll
    static void stop() throws Exception {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource({"rocksdb, false", "rocksdb, true", "hashmap, false", "hashmap, true"})
    void oneGoodCopyIsEnough(String backend, boolean destroyLocal) throws Exception {
        Recording sink = new Recording();
        Session session =
                cluster.serve(Sales.session(MILLRACE))
                        .set(Session.CHECKPOINTS_ON_REQUEST)
                        .set(Session.ONE_RESTART)
                        .set(IncrementalCheckpoint.OPTIONS)
                        .set("state.backend.type", backend)
                        .set("execution.checkpointing.dir", remote.toUri());
        Playback playback = session.holdAt(0.5);
        try (Job job = session.start(Sales.TOTALS, sink)) {
            job.awaitHeld(playback);
            String path = job.checkpoint();
            Path file =
                    backend.equals("rocksdb")
                            ? IncrementalCheckpoint.load(path).sharedFiles().get(0)
                            : Snapshot.largestStateFile(path);
            Path copy = localCopyOf(file, job);
            Path destroyed = destroyLocal ? copy : file;
            byte[] zeros = new byte[(int) Files.size(destroyed)];
            Files.delete(destroyed); // It may be a link to a file that is in use.
            Files.write(destroyed, zeros);

            playback.failOnce();
            job.await("the source was restored", () -> !playback.restored().isEmpty());
            playback.release();
            job.awaitEnd();
        }
        Comparison.CHANGELOG.assertSame(
                Text.changes(Sales.session(STOCK).run(Sales.TOTALS)), Text.changes(sink));
    }

    private Path localCopyOf(Path file, Job job) throws Exception {
        try (Stream<Path> paths = Files.walk(local)) {
            for (Path candidate :
                    paths.filter(path -> path.toString().contains(job.id().toString()))
                            .filter(Files::isRegularFile)
                            .toList()) {
                if (Files.mismatch(candidate, file) < 0) {
                    return candidate;
                }
            }
        }
        throw new AssertionError("there is no local copy of " + file);
    }
}
