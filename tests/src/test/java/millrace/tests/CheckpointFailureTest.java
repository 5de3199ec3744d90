package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Await;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.FaultyStorage;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A checkpoint that fails, is aborted or is cancelled leaves no file, and harms no other. */
class CheckpointFailureTest {
    /** Each way to upload, and a part of the path of the files that hold its entries. */
    enum Upload {
        FROM_MEMORY("hashmap", false, "/chk-"),
        FULL_FROM_ROCKSDB("rocksdb", false, "/chk-"),
        INCREMENTAL("rocksdb", true, "/shared/");

        final String backend;
        final boolean incremental;
        final String folder;

        Upload(String backend, boolean incremental, String folder) {
            this.backend = backend;
            this.incremental = incremental;
            this.folder = folder;
        }
    }

    private static List<String> stock;

    @TempDir Path remote;
    @TempDir Path local;

    private final Recording sink = new Recording();
    private Playback playback;
    private String goodCheckpoint;
    private List<String> changesInGoodCheckpoint;

    @BeforeAll
    static void runStock() throws Exception {
        stock = Text.changes(Sales.session(STOCK).run(Sales.TOTALS));
    }

    @ParameterizedTest
    @EnumSource
    void fullStorageFailsTheCheckpointAndTheLastOneRestores(Upload upload) throws Exception {
        try (Job job = startAndGoPastACheckpoint(session(upload))) {
            List<Path> before = filesIn(remote);
            FaultyStorage.failNextWrite(upload.folder);

            assertThatThrownBy(job::checkpoint).hasStackTraceContaining(FaultyStorage.NO_SPACE);

            job.await("its files were deleted", () -> filesIn(remote).equals(before));
        }
        assertGoodCheckpointRestores(upload);
    }

    @ParameterizedTest
    @EnumSource
    void aStalledUploadIsAbortedAndTheNextCheckpointRestores(Upload upload) throws Exception {
        Session impatient = session(upload).set("execution.checkpointing.timeout", "1 s");
        try (Job job = startAndGoPastACheckpoint(impatient)) {
            FaultyStorage.Fault stall = FaultyStorage.stallNextWrite(upload.folder);
            while (stall.file() == null) {
                assertThatThrownBy(job::checkpoint).hasStackTraceContaining("expired");
            }

            int databases = upload.backend.equals("rocksdb") ? 1 : 0;
            job.await("its links were deleted", () -> local.toFile().list().length == databases);
            advanceTo(0.8, job);
            takeGoodCheckpoint(job);
            stall.end();
            job.await("its file was deleted", () -> !Files.exists(stall.file()));
        }
        assertGoodCheckpointRestores(upload);
    }

    /** A native snapshot keeps its database's folder for as long as it is not freed. */
    @ParameterizedTest
    @EnumSource
    void cancellingAmidAnUploadLeavesNothing(Upload upload) throws Exception {
        List<Path> before;
        FaultyStorage.Fault stall;
        try (Job job = startAndGoPastACheckpoint(session(upload))) {
            before = filesIn(remote);
            stall = FaultyStorage.stallNextWrite(upload.folder);
            job.startCheckpoint();
            job.await("the upload stalled", () -> stall.file() != null);
        }
        Await.until("the local files were deleted", () -> local.toFile().list().length == 0);
        stall.end();
        Await.until("the uploaded files were deleted", () -> filesIn(remote).equals(before));
        assertGoodCheckpointRestores(upload);
    }

    /** Folders have taken the names of RocksDB's next table files. */
    @Test
    void aFailedLocalWriteFailsTheTaskAndTheLastCheckpointRestores() throws Exception {
        try (Job job = startAndGoPastACheckpoint(session(Upload.INCREMENTAL))) {
            job.await("only the database was left", () -> local.toFile().list().length == 1);
            Path database = local.toFile().listFiles()[0].toPath();
            for (int number = 1; number < 100; number++) {
                Path table = database.resolve("%06d.sst".formatted(number));
                if (!Files.exists(table)) {
                    Files.createDirectory(table);
                }
            }
            job.startCheckpoint();

            assertThat(Text.rootCause(job.awaitFailure().orElseThrow()))
                    .contains("Is a directory", database.toString());
        }
        assertThat(local).isEmptyDirectory();
        assertGoodCheckpointRestores(Upload.INCREMENTAL);
    }

    /** The source's state is small enough to need no file, so a fault strikes the native upload. */
    private Session session(Upload upload) {
        return Sales.session(MILLRACE)
                .set(Snapshot.retainedIn(remote))
                .set("execution.checkpointing.dir", FaultyStorage.uriOf(remote))
                .set("execution.checkpointing.data-inline-threshold", "800 b")
                .set("execution.checkpointing.tolerable-failed-checkpoints", 1000)
                .set("execution.checkpointing.incremental", upload.incremental)
                .set("state.backend.type", upload.backend)
                .set(RocksDbTest.LOCAL_DIRECTORY, local);
    }

    private Job startAndGoPastACheckpoint(Session session) throws Exception {
        playback = session.holdAt(0.3);
        Job job = session.start(Sales.TOTALS, sink);
        job.awaitHeld(playback);
        takeGoodCheckpoint(job);
        advanceTo(0.6, job);
        return job;
    }

    private void advanceTo(double share, Job job) throws Exception {
        playback.holdAt(share);
        job.awaitHeld(playback);
    }

    /** On a slow machine, one that nothing holds up may expire too. */
    private void takeGoodCheckpoint(Job job) throws Exception {
        job.await("a checkpoint completed", () -> (goodCheckpoint = job.tryCheckpoint()) != null);
        changesInGoodCheckpoint = Text.changes(sink);
    }

    private void assertGoodCheckpointRestores(Upload upload) throws Exception {
        List<String> changes = new ArrayList<>(changesInGoodCheckpoint);
        changes.addAll(
                Text.changes(Snapshot.resume(goodCheckpoint, session(upload), Sales.TOTALS)));
        Comparison.CHANGELOG.assertSame(stock, changes);
    }

    /** Files may vanish during the search. */
    private static List<Path> filesIn(Path path) {
        File[] children = path.toFile().listFiles();
        if (children == null) {
            return List.of(path);
        }
        return Stream.of(children)
                .sorted()
                .flatMap(file -> filesIn(file.toPath()).stream())
                .toList();
    }
}
