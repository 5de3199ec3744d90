package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static millrace.tests.harness.Snapshot.RETAINED_CHECKPOINT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.ExportCommand;
import millrace.tests.harness.ExportCommand.Outcome;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import millrace.tests.harness.Text;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stock Flink goes on from what {@code millrace export} makes of a checkpoint. */
class ExportTest {
    @TempDir Path checkpoints;
    @TempDir Path output;

    @Test
    void stockFlinkGoesOnFromAnExportedCheckpoint() throws Exception {
        assertExported(StatefulQuery.session(MILLRACE, 2).set(Snapshot.EVERY_STATE_IN_A_FILE));
    }

    @Test
    void anIncrementalCheckpointIsExportedToo() throws Exception {
        assertExported(StatefulQuery.session(MILLRACE, 2).set(IncrementalCheckpoint.OPTIONS));
    }

    @Tag("long")
    @Test
    void mergedFilesAreTakenApart() throws Exception {
        assertExported(
                StatefulQuery.session(MILLRACE, 2)
                        .set(Snapshot.EVERY_STATE_IN_A_FILE)
                        .set("execution.checkpointing.file-merging.enabled", true));
    }

    @Test
    void theStateOfStockOperatorsIsCopied() throws Exception {
        Recording early = new Recording();
        Session mixed = Sales.session(MILLRACE).set("millrace.fallback", "operator");
        String checkpoint =
                RETAINED_CHECKPOINT.takeAt(0.5, mixed, Sales.WITH_OVER, early, checkpoints);

        Outcome outcome = exportAndDelete(checkpoint);

        assertThat(outcome.text()).containsPattern("OverAggregate.* ran on stock Flink");
        List<String> changes = new ArrayList<>(Text.changes(early));
        changes.addAll(
                Text.changes(Snapshot.resume(savepoint(), Sales.session(STOCK), Sales.WITH_OVER)));
        Comparison.FINAL.assertSame(
                Text.changes(Sales.session(STOCK).run(Sales.WITH_OVER)), changes);
    }

    /** Only the source's coordinator knows that its one file has been handed out. */
    @Test
    void aSourceWithAFinishedSubtaskReadsNothingTwice(@TempDir Path input) throws Exception {
        int count = 100_000;
        Files.write(
                input.resolve("ids"),
                IntStream.range(0, count).mapToObj("{\"id\":%d}"::formatted).toList());
        String table =
                "CREATE TABLE t (id BIGINT) WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '%s')"
                        .formatted(input);
        String query = "SELECT k, COUNT(*) FROM (SELECT MOD(brake(id), 2) AS k FROM t) GROUP BY k";
        Session first =
                new Session(MILLRACE, Snapshot.retainedIn(checkpoints))
                        .set("parallelism.default", 2)
                        .setUp(table, Brake.DECLARATION);
        Recording early = new Recording();
        String checkpoint;
        try (AutoCloseable slowly = Brake.apply();
                Job job = first.start(query, early)) {
            job.await("a row arrived", () -> !early.changes().isEmpty());
            // A task finishes with a checkpoint.
            job.await(
                    "the idle reader finished",
                    () -> job.tryCheckpoint() != null && job.hasFinishedTask());
            checkpoint = job.checkpoint();
        }

        exportAndDelete(checkpoint);

        Recording late =
                new Session(STOCK)
                        .set("parallelism.default", 2)
                        .set(Snapshot.RESTORE_PATH, savepoint())
                        .setUp(table, Brake.DECLARATION)
                        .run(query);
        assertThat(late.lastRowByKey().values())
                .extracting(row -> row.<Long>getFieldAs(1))
                .containsExactly(count / 2L, count / 2L);
        assertThat(late.changes()).hasSizeLessThan(2 * count - 2);
        assertThat(Snapshot.subtasksOf(savepoint())).anyMatch(OperatorSubtaskState::isFinished);
    }

    @Test
    void aDamagedCheckpointLeavesNoSavepoint() throws Exception {
        Session session = Sales.session(MILLRACE).set(Snapshot.EVERY_STATE_IN_A_FILE);
        String checkpoint =
                RETAINED_CHECKPOINT.takeAt(
                        0.5, session, Sales.TOTALS, new Recording(), checkpoints);
        Path keyedState = Snapshot.largestStateFile(checkpoint);
        try (RandomAccessFile file = new RandomAccessFile(keyedState.toFile(), "rw")) {
            file.seek(file.length() - 4);
            file.writeInt(0);
        }

        Outcome outcome = export(checkpoint);

        assertThat(outcome.status()).isOne();
        assertThat(outcome.text())
                .contains("GroupAggregate", keyedState.getFileName().toString(), "is corrupt")
                .hasLineCount(1);
        assertThat(Path.of(savepoint())).doesNotExist();
    }

    @Test
    void aFolderWithContentIsLeftAlone() throws Exception {
        Path precious = Files.createDirectory(Path.of(savepoint())).resolve("precious");
        Files.createFile(precious);

        Outcome outcome = export("golden/version-1");

        assertThat(outcome.status()).isOne();
        assertThat(outcome.text()).contains("is not an empty folder").hasLineCount(1);
        assertThat(precious).exists();
    }

    private void assertExported(Session millrace) throws Exception {
        Recording early = new Recording();
        exportAndDelete(
                RETAINED_CHECKPOINT.takeAt(0.5, millrace, StatefulQuery.SQL, early, checkpoints));

        Session stock = StatefulQuery.session(STOCK, 3).set("state.backend.type", "rocksdb");
        StatefulQuery.assertGoesOn(early, savepoint(), stock);
    }

    private Outcome exportAndDelete(String checkpoint) throws Exception {
        Outcome outcome = export(checkpoint);
        assertThat(outcome.status()).as(outcome.text()).isZero();
        assertThat(outcome.text()).endsWith(savepoint() + "\n");
        FileUtils.cleanDirectory(checkpoints.toFile());
        return outcome;
    }

    private String savepoint() {
        return output.resolve("savepoint").toString();
    }

    private Outcome export(String checkpoint) throws Exception {
        return ExportCommand.run(checkpoint, Path.of(savepoint()));
    }
}
