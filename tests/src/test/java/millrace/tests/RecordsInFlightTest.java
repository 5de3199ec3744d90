package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.ExportCommand;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.types.Row;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rows that an unaligned checkpoint finds in the network reach either engine, each once. */
class RecordsInFlightTest {
    private static final int KEYS = 50;
    private static final String TABLE =
            "CREATE TABLE t (id BIGINT) WITH (%s)"
                    .formatted(ProgrammedTable.options(60_000, i -> GenericRowData.of((long) i)));

    /** One operator feeds three edges into the join, which is slow. Its inputs differ in type. */
    private static final String QUERY =
            """
            WITH s AS (SELECT id, MOD(id, %d) AS k, 'name ' || CAST(id AS STRING) AS name FROM t),
            l AS (SELECT id, k, name FROM s UNION ALL SELECT id + 1, k, UPPER(name) FROM s),
            r AS (SELECT id, id * 3 AS v FROM s)
            SELECT k, COUNT(*), SUM(v), MIN(name), SUM(CHAR_LENGTH(name))
            FROM l JOIN r ON l.id = r.id AND brake(k + v) >= 0 GROUP BY k"""
                    .formatted(KEYS);

    private static Map<Object, Row> unbroken;

    @TempDir Path checkpoints;
    @TempDir Path output;

    @BeforeAll
    static void runStock() throws Exception {
        unbroken = session(STOCK, 2).run(QUERY).lastRowByKey();
        assertThat(unbroken).hasSize(KEYS);
    }

    @ParameterizedTest
    @CsvSource({"MILLRACE, 2, 3", "MILLRACE, 3, 2", "STOCK, 2, 3"})
    void millraceRescalesFromThem(Engine writer, int from, int to) throws Exception {
        String path = checkpointUnderBackPressure(unaligned(writer, from));

        assertGoesOn(path, unaligned(MILLRACE, to));
    }

    @Test
    void anExportTakesThemToStockFlink() throws Exception {
        String path = checkpointUnderBackPressure(unaligned(MILLRACE, 2));

        assertGoesOn(exportAndDelete(path), session(STOCK, 3));
    }

    @Tag("long")
    @Test
    void anExportTakesThemOutOfMergedFiles() throws Exception {
        Session merging =
                unaligned(MILLRACE, 2).set("execution.checkpointing.file-merging.enabled", true);
        String path = checkpointUnderBackPressure(merging);

        assertGoesOn(exportAndDelete(path), session(STOCK, 2));
    }

    private static Session session(Engine engine, int parallelism) {
        return new Session(engine)
                .set("parallelism.default", parallelism)
                .setUp(TABLE, Brake.DECLARATION);
    }

    private Session unaligned(Engine engine, int parallelism) {
        return session(engine, parallelism)
                .set(Snapshot.retainedIn(checkpoints))
                .set(IncrementalCheckpoint.OPTIONS)
                .set("execution.checkpointing.unaligned.enabled", true);
    }

    /** Every key gets rows after it. */
    private static String checkpointUnderBackPressure(Session session) throws Exception {
        session.holdAt(0.9);
        Recording sink = new Recording();
        AtomicReference<String> path = new AtomicReference<>();
        try (AutoCloseable slowly = Brake.apply();
                Job job = session.start(QUERY, sink)) {
            job.awaitRunning();
            job.await("a row arrived", () -> !sink.changes().isEmpty());
            job.await(
                    "senders and receivers held rows",
                    () -> {
                        path.set(job.checkpoint());
                        return holdsRowsAtBothEnds(Snapshot.subtasksOf(path.get()).toList());
                    });
        }
        return path.get();
    }

    private static boolean holdsRowsAtBothEnds(List<OperatorSubtaskState> subtasks) {
        return subtasks.stream().anyMatch(task -> task.getInputChannelState().hasState())
                && subtasks.stream().anyMatch(task -> task.getResultSubpartitionState().hasState());
    }

    /** The savepoint is moved too, as it may be. */
    private String exportAndDelete(String checkpoint) throws Exception {
        ExportCommand.Outcome outcome = ExportCommand.run(checkpoint, output.resolve("savepoint"));
        assertThat(outcome.status()).as(outcome.text()).isZero();
        FileUtils.cleanDirectory(checkpoints.toFile());
        return Files.move(output.resolve("savepoint"), output.resolve("moved")).toString();
    }

    private static void assertGoesOn(String snapshot, Session session) throws Exception {
        assertThat(Snapshot.resume(snapshot, session, QUERY).lastRowByKey()).isEqualTo(unbroken);
    }
}
