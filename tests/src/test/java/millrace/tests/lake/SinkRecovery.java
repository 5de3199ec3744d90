package millrace.tests.lake;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static millrace.tests.harness.Snapshot.RESTORE_PATH;

import java.nio.file.Path;
import millrace.tests.connectors.Playback;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.apache.flink.core.execution.SavepointFormatType;

/** A sink is interrupted while it holds rows that it has not committed, and must end up exact. */
public final class SinkRecovery {
    private static final int ROWS = 10_000;

    private SinkRecovery() {}

    public static void acrossFailover(LakeTable table) throws Exception {
        Session session = session(table, MILLRACE);
        Playback playback = session.holdAt(0.3);
        try (Job job = table.start(session, table.insert())) {
            checkpointAt(0.3, job, playback);
            advanceTo(0.6, job, playback);
            playback.failOnce();
            job.await("the restore", () -> !playback.restored().isEmpty());
            checkpointAt(0.8, job, playback);
            playback.release();
            job.awaitEnd();
        }
        table.assertHolds(ROWS);
    }

    /** From stock Flink to Millrace and back. Each commits what the other has left pending. */
    public static void acrossSavepoints(LakeTable table, Path directory) throws Exception {
        String first = runToSavepoint(table, session(table, STOCK), 0.1, directory);
        Session second = session(table, MILLRACE).set(RESTORE_PATH, first);
        String last = runToSavepoint(table, second, 0.5, directory);
        Session third = session(table, STOCK).set(RESTORE_PATH, last);
        try (Job job = table.start(third, table.insert())) {
            job.awaitEnd();
        }
        table.assertHolds(ROWS);
    }

    /** Commits some rows, saves some more, and is cancelled with yet more written. */
    private static String runToSavepoint(
            LakeTable table, Session session, double share, Path directory) throws Exception {
        Playback playback = session.holdAt(share);
        try (Job job = table.start(session, table.insert())) {
            checkpointAt(share, job, playback);
            advanceTo(share + 0.1, job, playback);
            String savepoint = job.savepoint(directory, SavepointFormatType.CANONICAL);
            advanceTo(share + 0.3, job, playback);
            return savepoint;
        }
    }

    /** A sink may restart the job after a restore, as Paimon's does, and so fail a checkpoint. */
    private static void checkpointAt(double share, Job job, Playback playback) throws Exception {
        job.await(
                "a checkpoint",
                () -> {
                    advanceTo(share, job, playback);
                    return job.tryCheckpoint() != null;
                });
    }

    private static void advanceTo(double share, Job job, Playback playback) throws Exception {
        playback.holdAt(share);
        job.await("the source was held", () -> !playback.held().isEmpty());
        job.awaitRunning();
    }

    private static Session session(LakeTable table, Engine engine) {
        return table.recoverableSession(engine).setUp(LakeTable.source(0, ROWS));
    }
}
