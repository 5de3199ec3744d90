package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints on RocksDB share files, within Flink's rules for who may delete them. */
class IncrementalCheckpointTest {
    private static List<String> stock;

    @TempDir Path directory;

    private final Recording sink = new Recording();

    @BeforeAll
    static void runStock() throws Exception {
        stock = Text.changes(Sales.session(STOCK).run(Sales.TOTALS));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void laterCheckpointsReferToEarlierFilesAndRestore(boolean merging) throws Exception {
        Session session =
                session(MILLRACE).set("execution.checkpointing.file-merging.enabled", merging);
        Playback playback = session.holdAt(0.3);
        String last;
        try (Job job = session.start(Sales.TOTALS, sink)) {
            job.awaitHeld(playback);
            IncrementalCheckpoint first = checkpoint(job);
            playback.holdAt(0.6);
            job.awaitHeld(playback);
            IncrementalCheckpoint second = checkpoint(job);

            assertThat(second.sharedIds()).containsAll(first.sharedIds());
            assertThat(second.sharedIds()).hasSizeGreaterThan(first.sharedIds().size());
            assertThat(second.handles())
                    .allMatch(handle -> handle.getCheckpointedSize() < handle.getStateSize());
            last = second.path();
        }
        assertResumes(last, session(MILLRACE));
    }

    @Test
    void aFileThatCompactionReplacedIsDeletedWithItsLastCheckpoint() throws Exception {
        Session session = session(MILLRACE);
        Playback playback = session.holdAt(0.1);
        List<IncrementalCheckpoint> taken = new ArrayList<>();
        try (Job job = session.start(Sales.TOTALS, sink)) {
            for (double share = 0.1; share < 0.9; share += 0.1) {
                playback.holdAt(share);
                job.awaitHeld(playback);
                taken.add(checkpoint(job));
            }
            job.await(
                    "a file of the first checkpoint was deleted",
                    () -> {
                        taken.add(checkpoint(job));
                        return !taken.get(0).sharedFiles().stream().allMatch(Files::exists);
                    });
        }
        assertResumes(taken.get(taken.size() - 1).path(), session(MILLRACE));
    }

    @ParameterizedTest
    @CsvSource({"CLAIM, true", "NO_CLAIM, false"})
    void onlyAClaimedCheckpointIsBuiltOn(String mode, boolean shares) throws Exception {
        IncrementalCheckpoint original = checkpointHalfway();
        Session session =
                session(MILLRACE)
                        .set(Snapshot.RESTORE_PATH, original.path())
                        .set("execution.state-recovery.claim-mode", mode);
        IncrementalCheckpoint next = takeAt(0.7, session, Sales.TOTALS);

        assertThat(next.sharedIds().stream().anyMatch(original.sharedIds()::contains))
                .isEqualTo(shares);
        if (!shares) {
            FileUtils.deleteDirectory(
                    original.sharedFiles().get(0).getParent().getParent().toFile());
        }
        assertResumes(next.path(), session(MILLRACE));
    }

    /** The restored job owns the merged files, and must keep those that it goes on using. */
    @Tag("long")
    @ParameterizedTest
    @CsvSource({"CLAIM, 1", "CLAIM, 3", "NO_CLAIM, 1"})
    void mergedFilesOutliveTheCheckpointThatWasRestored(String mode, int parallelism)
            throws Exception {
        String merging = "execution.checkpointing.file-merging.enabled";
        String path = takeAt(0.3, session(MILLRACE).set(merging, true), Sales.TOTALS).path();
        Session session =
                session(MILLRACE)
                        .set(merging, true)
                        .set("parallelism.default", parallelism)
                        .set(Snapshot.RESTORE_PATH, path)
                        .set("execution.state-recovery.claim-mode", mode);
        Playback playback = session.holdAt(0.4);
        try (Job job = session.start(Sales.TOTALS, sink)) {
            for (double share : new double[] {0.4, 0.5, 0.6}) {
                playback.holdAt(share);
                job.awaitHeld(playback);
                path = job.checkpoint();
            }
        }
        Recording late = Snapshot.resume(path, session(MILLRACE), Sales.TOTALS);

        Comparison.FINAL.assertSame(stock, changesWith(late));
    }

    @Test
    void aFailedUploadFailsThatCheckpointAlone() throws Exception {
        Session session =
                session(MILLRACE).set("execution.checkpointing.tolerable-failed-checkpoints", 9);
        Playback playback = session.holdAt(0.3);
        String last;
        try (Job job = session.start(Sales.TOTALS, sink)) {
            job.awaitHeld(playback);
            IncrementalCheckpoint first = checkpoint(job);
            playback.holdAt(0.6);
            job.awaitHeld(playback);

            Path shared = first.sharedFiles().get(0).getParent();
            Path aside = Files.move(shared, directory.resolve("aside"));
            Files.createFile(shared);
            assertThatThrownBy(job::checkpoint).hasStackTraceContaining(shared.toString());
            Files.delete(shared);
            Files.move(aside, shared);

            assertThat(first.sharedFiles()).allMatch(Files::exists);
            last = job.checkpoint();
        }
        assertResumes(last, session(MILLRACE));
    }

    /** The budget is so small that every batch goes to disk. */
    @Tag("long")
    @Test
    void everyOperatorRescalesAndChangesBackend() throws Exception {
        String path = null;
        double share = 0;
        for (int parallelism : new int[] {2, 3, 2}) {
            Session session =
                    StatefulQuery.session(MILLRACE, parallelism)
                            .set(IncrementalCheckpoint.OPTIONS)
                            .set("millrace.memory-budget", "1 kb");
            if (path != null) {
                session.set(Snapshot.RESTORE_PATH, path);
            }
            share += 0.25;
            path = takeAt(share, session, StatefulQuery.SQL).path();
        }
        Recording late =
                Snapshot.resume(path, StatefulQuery.session(MILLRACE, 1), StatefulQuery.SQL);

        Comparison.FINAL.assertSame(
                Text.changes(StatefulQuery.session(STOCK, 2).run(StatefulQuery.SQL)),
                changesWith(late));
    }

    /** What a scale-up left to another subtask must not come back with a scale-down. */
    @Test
    void keyGroupsThatMovedAwayAndBackAreNotStale() throws Exception {
        Session wider =
                session(MILLRACE)
                        .set("parallelism.default", 3)
                        .set(Snapshot.RESTORE_PATH, checkpointHalfway().path());
        String path = takeAt(0.7, wider, Sales.TOTALS).path();
        Recording late = Snapshot.resume(path, session(MILLRACE), Sales.TOTALS);

        Comparison.FINAL.assertSame(stock, changesWith(late));
    }

    @ParameterizedTest
    @CsvSource({
        "flip, .sst is corrupt",
        "truncate, .sst is truncated",
        "list, list of files is corrupt",
        "version, version 2 of the incremental format"
    })
    void damageIsRefusedByName(String damage, String message) throws Exception {
        IncrementalCheckpoint checkpoint = checkpointHalfway();
        boolean metadata = damage.equals("list") || damage.equals("version");
        Path file = metadata ? checkpoint.firstMetadataFile() : checkpoint.sharedFiles().get(0);
        byte[] bytes = Files.readAllBytes(file);
        switch (damage) {
            case "truncate" -> bytes = Arrays.copyOf(bytes, bytes.length - 1);
            case "version" -> {
                // Before the first name: the version, two more ints, and the name's length.
                String text = new String(bytes, StandardCharsets.ISO_8859_1);
                ByteBuffer.wrap(bytes).putInt(text.indexOf(".sst") - "000000".length() - 14, 2);
            }
            default -> bytes[bytes.length - 5] ^= 1;
        }
        Files.write(file, bytes);
        Path local = directory.resolve("local");

        assertThat(refusal(checkpoint, session(MILLRACE).set(RocksDbTest.LOCAL_DIRECTORY, local)))
                .contains(message, checkpoint.firstMetadataFile().toString());
        assertThat(local).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"rocksdb, millrace export", "hashmap, Unexpected state handle type"})
    void stockFlinkRefusesThem(String backend, String message) throws Exception {
        Session reader =
                session(STOCK)
                        .set("state.backend.type", backend)
                        .set("execution.state-recovery.ignore-unclaimed-state", true);

        assertThat(refusal(checkpointHalfway(), reader)).contains(message);
    }

    private Session session(Engine engine) {
        return Sales.session(engine)
                .set(Snapshot.retainedIn(directory))
                .set(IncrementalCheckpoint.OPTIONS);
    }

    private static IncrementalCheckpoint checkpoint(Job job) throws Exception {
        return IncrementalCheckpoint.load(job.checkpoint());
    }

    private IncrementalCheckpoint checkpointHalfway() throws Exception {
        return takeAt(0.5, session(MILLRACE), Sales.TOTALS);
    }

    private IncrementalCheckpoint takeAt(double share, Session session, String query)
            throws Exception {
        return IncrementalCheckpoint.load(
                Snapshot.RETAINED_CHECKPOINT.takeAt(share, session, query, sink, directory));
    }

    private void assertResumes(String path, Session session) throws Exception {
        Comparison.CHANGELOG.assertSame(
                stock, changesWith(Snapshot.resume(path, session, Sales.TOTALS)));
    }

    private List<String> changesWith(Recording late) {
        return Stream.concat(Text.changes(sink).stream(), Text.changes(late).stream()).toList();
    }

    private static String refusal(IncrementalCheckpoint checkpoint, Session reader)
            throws Exception {
        Recording late = new Recording();
        try (Job job =
                reader.set(Snapshot.RESTORE_PATH, checkpoint.path()).start(Sales.TOTALS, late)) {
            Throwable failure =
                    job.awaitFailure().orElseThrow(() -> new AssertionError("the job succeeded"));
            assertThat(late.changes()).isEmpty();
            return ExceptionUtils.stringifyException(failure);
        }
    }
}
