package millrace.tests.delta;

import static millrace.tests.delta.DeltaTables.commit;
import static millrace.tests.delta.DeltaTables.ddl;
import static millrace.tests.delta.DeltaTables.failure;
import static millrace.tests.delta.DeltaTables.sample;
import static millrace.tests.delta.DeltaTables.texts;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Follows the table "history". Its versions: 0 and 1 append, 2 compacts, 3 adds a column and
 * appends, 4 deletes, 5 appends and has a checkpoint. A row's id is its version.
 */
class DeltaStreamTest {
    private static final String STREAM = "'scan.mode' = 'stream'";

    @TempDir Path directory;

    private final Recording rows = new Recording();

    private Path table;
    private Path future;

    /** Takes the log back to version 0. */
    @BeforeEach
    void rewind() throws Exception {
        table = sample("history", directory);
        future = directory.resolve("future");
        Files.move(
                table.resolve("_delta_log"), Files.createDirectory(future).resolve("_delta_log"));
        Files.createDirectory(table.resolve("_delta_log"));
        publish(0);
    }

    @ParameterizedTest
    @EnumSource
    void emitsAppendedRowsOnceAndFailsAtADeletion(Engine engine) throws Exception {
        Job job = follow(engine, STREAM);
        awaitRows(job, "0");
        publish(1);
        awaitRows(job, "0", "1");
        publish(2, 3);
        awaitRows(job, "0", "1", "3");
        publish(4, 5);
        assertThat(failure(job)).contains("Version 4 of", "deletes or updates rows");
        assertThat(texts(rows)).containsExactly("0", "1", "3");
    }

    @ParameterizedTest
    @EnumSource
    void startsAfterAVersionAndSkipsWhatItIsToldTo(Engine engine) throws Exception {
        publish(1, 2, 3, 4, 5);
        try (Job job =
                follow(
                        engine,
                        "'scan.mode' = 'new-commits', 'scan.version' = '0',"
                                + " 'scan.skip-change-commits' = 'true'")) {
            awaitRows(job, "1", "3", "5");
        }
    }

    @ParameterizedTest
    @EnumSource
    void failsIfTheLogWasCleanedUp(Engine engine) throws Exception {
        Job job = follow(engine, STREAM);
        awaitRows(job, "0");
        for (int version = 0; version < 5; version++) {
            Files.deleteIfExists(commit(future, version));
        }
        showInstead(future);
        assertThat(failure(job)).contains("no longer has version 1");
    }

    @ParameterizedTest
    @EnumSource
    void failsIfTheTableIsReplaced(Engine engine) throws Exception {
        Job job = follow(engine, STREAM);
        awaitRows(job, "0");
        showInstead(sample("skipping", directory));
        assertThat(failure(job)).contains("was replaced by another");
    }

    @ParameterizedTest
    @EnumSource
    void failsIfAColumnChangesItsType(Engine engine) throws Exception {
        table = sample("retyped", directory);
        assertThat(failure(follow(engine, STREAM + ", 'scan.version' = '0'")))
                .contains("id is declared as BIGINT, but the table has STRING");
    }

    private Job follow(Engine engine, String options) throws Exception {
        Path link = Files.createSymbolicLink(directory.resolve("link"), table);
        return new Session(engine)
                .setUp(ddl("t", "(id BIGINT)", link, options, "'scan.poll-interval' = '10 ms'"))
                .start("SELECT * FROM t", rows);
    }

    /** In one step, so that no poll finds half of it. */
    private void showInstead(Path other) throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("next"), other);
        Files.move(link, directory.resolve("link"), StandardCopyOption.ATOMIC_MOVE);
    }

    private void publish(int... versions) throws IOException {
        for (int version : versions) {
            Files.move(commit(future, version), commit(table, version));
        }
    }

    private void awaitRows(Job job, String... ids) throws Exception {
        job.await("the rows", () -> rows.changes().size() >= ids.length);
        assertThat(texts(rows)).containsExactly(ids);
    }
}
