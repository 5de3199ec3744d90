package millrace.tests;

import static millrace.tests.harness.Engine.MILLRACE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import millrace.tests.connectors.Playback;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Snapshot;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** State survives rescaling and failures. */
class RecoveryTest {
    @TempDir Path directory;

    @ParameterizedTest
    @EnumSource
    void rescalingUpAndDown(Snapshot snapshot) throws Exception {
        String query = StatefulQuery.SQL;
        Recording early = new Recording();
        String first =
                snapshot.takeAt(0.3, StatefulQuery.session(MILLRACE, 2), query, early, directory);
        Session wider = StatefulQuery.session(MILLRACE, 5).set(Snapshot.RESTORE_PATH, first);
        String second = snapshot.takeAt(0.6, wider, query, early, directory);

        StatefulQuery.assertGoesOn(early, second, StatefulQuery.session(MILLRACE, 1));
    }

    /** The barrier meets half-full batches, whose rows are lost if it overtakes them. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCheckpointAmidFlowingRowsLosesNone(boolean unaligned) throws Exception {
        int keys = 10;
        int count = 100_000;
        AtomicBoolean slow = new AtomicBoolean(true);
        String options =
                ProgrammedTable.options(
                        count,
                        index -> {
                            if (slow.get()) {
                                LockSupport.parkNanos(50_000);
                            }
                            return GenericRowData.of(index);
                        });
        Session session =
                new Session(MILLRACE, Session.CHECKPOINTS_ON_REQUEST)
                        .set(Session.ONE_RESTART)
                        .set("execution.checkpointing.unaligned.enabled", unaligned)
                        .set("parallelism.default", 2)
                        .setUp("CREATE TABLE t (id INT) WITH (%s)".formatted(options));
        Playback playback = session.holdAt(1);
        Recording sink = new Recording();
        String query = "SELECT MOD(id, %d), COUNT(*) FROM t GROUP BY MOD(id, %1$d)".formatted(keys);

        try (Job job = session.start(query, sink)) {
            job.awaitRunning();
            job.await("a row arrived", () -> !sink.events().isEmpty());
            job.checkpoint();
            slow.set(false);
            playback.failOnce();
            job.await("the source was restored", () -> !playback.restored().isEmpty());
            playback.release();
            job.awaitEnd();
        }

        Map<Integer, Long> lastCounts = new HashMap<>();
        for (Recording.Change change : sink.changes()) {
            Row row = change.row().get();
            lastCounts.put(row.getFieldAs(0), row.getFieldAs(1));
        }
        assertThat(playback.restored().get(0).emitted()).isPositive();
        assertThat(lastCounts.values()).hasSize(keys).containsOnly((long) count / keys);
    }
}
