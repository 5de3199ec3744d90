package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Await;
import millrace.tests.harness.Cluster;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.StateGauges;
import millrace.tests.harness.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** state.backend.type=rocksdb runs natively, with Flink's options for it. */
class RocksDbTest {
    static final String LOCAL_DIRECTORY = "state.backend.rocksdb.localdir";

    @TempDir Path directory;

    private final Recording sink = new Recording();

    /** Both engines' operators write tables, and then restore them, at the same time. */
    @Test
    void itLivesBesideFlinksOwnRocksDb() throws Exception {
        Session session =
                Sales.session(MILLRACE)
                        .set(Session.CHECKPOINTS_ON_REQUEST)
                        .set(Session.ONE_RESTART)
                        .set(IncrementalCheckpoint.OPTIONS)
                        .set(LOCAL_DIRECTORY, directory)
                        .set("millrace.fallback", "operator")
                        .set("millrace.memory-budget", "1 kb");
        Playback playback = session.holdAt(0.5);
        try (Job job = session.start(Sales.WITH_OVER, sink)) {
            job.awaitHeld(playback);
            assertThat(directory.toFile().list())
                    .anyMatch(name -> name.startsWith("millrace_job_"))
                    .anyMatch(name -> name.startsWith("job_"));
            job.failOver(playback, 0.5);
            job.awaitEnd();
        }

        Comparison.FINAL.assertSame(
                Text.changes(Sales.session(STOCK).run(Sales.WITH_OVER)), Text.changes(sink));
    }

    @Test
    void flinksOptionsReachIt() throws Exception {
        Session session =
                Sales.session(MILLRACE)
                        .set("state.backend.type", "rocksdb")
                        .set(LOCAL_DIRECTORY, directory.resolve("state"));
        Map.of(
                        "predefined-options", "SPINNING_DISK_OPTIMIZED_HIGH_MEM",
                        "thread.num", "3",
                        "compaction.style", "LEVEL",
                        "compression.per.level", "NO_COMPRESSION;ZSTD_COMPRESSION",
                        "bloom-filter.bits-per-key", "12.5",
                        "log.dir", directory.resolve("the; logs").toString(),
                        "log.level", "INFO_LEVEL",
                        "timer-service.factory", "HEAP")
                .forEach((key, value) -> session.set("state.backend.rocksdb." + key, value));
        Playback playback = session.holdAt(0.5);
        try (Job job = session.start(Sales.TOTALS, sink)) {
            job.awaitHeld(playback);

            assertThat(Files.readString(fileNamed("OPTIONS-\\d+")))
                    .contains("max_background_jobs=3", "block_size=131072", "bloomfilter:12.5")
                    .contains("compaction_style=kCompactionStyleLevel")
                    .contains("compression_per_level=kNoCompression:kZSTD");
            assertThat(directory.resolve("the; logs")).isNotEmptyDirectory();
        }
    }

    @Test
    void aLocalDirectoryThatCannotBeWrittenIsNamed() throws Exception {
        Path file = Files.createFile(directory.resolve("file"));
        Session session =
                Sales.session(MILLRACE)
                        .set("state.backend.type", "rocksdb")
                        .set(LOCAL_DIRECTORY, file);
        try (Job job = session.start(Sales.TOTALS, sink)) {
            assertThat(Text.rootCause(job.awaitFailure().orElseThrow()))
                    .contains(LOCAL_DIRECTORY, file.toString());
        }
    }

    /** The backend is set on the cluster alone, where the planner does not see it. */
    @ParameterizedTest
    @CsvSource({"rocksdb", "hashmap"})
    void cancellingFreesEveryByteAndFile(String backend) throws Exception {
        Map<String, String> options =
                Map.of("state.backend.type", backend, "io.tmp.dirs", directory.toString());
        try (Cluster cluster = new Cluster(1, 1, options)) {
            Session session =
                    cluster.serve(Sales.session(MILLRACE))
                            .set("pipeline.name", StateGauges.JOB_NAME)
                            .set("millrace.memory-budget", backend.equals("rocksdb") ? "1g" : "1k");
            Playback playback = session.holdAt(0.5);
            Job job = session.start(Sales.TOTALS, sink);
            try (job) {
                job.awaitHeld(playback);
                job.await("a tier was opened", () -> hasTierFolder(directory.toFile()));
                job.await("memory was used", () -> StateGauges.read(job, "memoryUsed").get(0) > 0);
            }
            Await.until("the tier's folder was deleted", () -> !hasTierFolder(directory.toFile()));
            Await.until(
                    "the memory was freed",
                    () -> StateGauges.read(job, "memoryUsed").equals(List.of(0L)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "CANONICAL_SAVEPOINT, hashmap, rocksdb",
        "NATIVE_SAVEPOINT, rocksdb, hashmap",
        "RETAINED_CHECKPOINT, rocksdb, rocksdb"
    })
    void aFullSnapshotRestoresOnEitherBackend(Snapshot snapshot, String from, String to)
            throws Exception {
        String path = snapshot.takeAt(0.5, spilling(from), Sales.TOTALS, sink, directory);
        Recording late = Snapshot.resume(path, spilling(to), Sales.TOTALS);

        Comparison.CHANGELOG.assertSame(
                Text.changes(Sales.session(STOCK).run(Sales.TOTALS)),
                Stream.concat(Text.changes(sink).stream(), Text.changes(late).stream()).toList());
    }

    private static Session spilling(String backend) {
        return Sales.session(MILLRACE)
                .set("state.backend.type", backend)
                .set("millrace.memory-budget", "1 kb");
    }

    private Path fileNamed(String pattern) throws Exception {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(file -> file.getFileName().toString().matches(pattern))
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** They lie in the TaskManager's working directory. Files may vanish during the search. */
    private static boolean hasTierFolder(File parent) {
        File[] folders = parent.listFiles(File::isDirectory);
        return parent.getName().startsWith("millrace_job_")
                || (folders != null && Stream.of(folders).anyMatch(RocksDbTest::hasTierFolder));
    }
}
