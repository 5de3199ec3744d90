package millrace.tests.lake;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static millrace.tests.harness.Snapshot.RESTORE_PATH;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.table.functions.ScalarFunction;

/** A source is interrupted in the middle of a split, and must lose and repeat nothing. */
public final class SourceRecovery {
    private static final int FIRST_COMMIT = 90_000;
    private static final int ROWS = 100_000;
    private static final int ROWS_TO_LOSE = 5000;
    private static final String OUTPUT = LakeTable.SCAFFOLD + "out";

    private static final AtomicInteger SEEN = new AtomicInteger();
    private static volatile int failAt;
    private static volatile boolean slow;

    private final LakeTable table;
    private final Path directory;
    private final boolean follows;
    private final CsvFolder output;

    /** Keeps the job inside its split until it has a snapshot, and fails it on request. */
    public static final class Paced extends ScalarFunction {
        public Long eval(Long id) {
            if (SEEN.incrementAndGet() == failAt) {
                throw new IllegalStateException("the test asked this job to fail");
            }
            if (slow) {
                LockSupport.parkNanos(100_000);
            }
            return id;
        }
    }

    private SourceRecovery(LakeTable table, Path directory, boolean follows) throws Exception {
        this.table = table;
        this.directory = directory;
        this.follows = follows;
        this.output = new CsvFolder(directory.resolve(OUTPUT));
        SEEN.set(0);
        failAt = 0;
        table.append(0, FIRST_COMMIT);
        if (!follows) {
            table.append(FIRST_COMMIT, ROWS);
        }
    }

    /** Of a read that ends. */
    public static SourceRecovery scanning(LakeTable table, Path directory) throws Exception {
        return new SourceRecovery(table, directory, false);
    }

    /** Of a read that goes on. The table gets its last rows after the interruption. */
    public static SourceRecovery following(LakeTable table, Path directory) throws Exception {
        return new SourceRecovery(table, directory, true);
    }

    public void acrossFailover() throws Exception {
        slow = true;
        try (Job job = start(table.recoverableSession(MILLRACE))) {
            awaitSomeRows(job);
            job.checkpoint();
            assertThat(SEEN).hasValueLessThan(FIRST_COMMIT - 2 * ROWS_TO_LOSE);
            failAt = SEEN.get() + ROWS_TO_LOSE;
            slow = false;
            finish(job);
        }
        assertThat(SEEN).as("rows read, some twice").hasValueGreaterThan(ROWS);
    }

    /** From stock Flink to Millrace and back. */
    public void acrossSavepoints() throws Exception {
        String first = runToSavepoint(table.recoverableSession(STOCK));
        String second = runToSavepoint(restoring(first, MILLRACE));
        slow = false;
        try (Job job = start(restoring(second, STOCK))) {
            finish(job);
        }
    }

    private String runToSavepoint(Session session) throws Exception {
        slow = true;
        try (Job job = start(session)) {
            awaitSomeRows(job);
            String savepoint = job.savepoint(directory, SavepointFormatType.CANONICAL);
            assertThat(SEEN).hasValueLessThan(FIRST_COMMIT);
            return savepoint;
        }
    }

    private void awaitSomeRows(Job job) throws Exception {
        int target = SEEN.get() + 100;
        job.await("rows were read", () -> SEEN.get() > target);
        job.awaitRunning();
    }

    private void finish(Job job) throws Exception {
        if (follows) {
            table.append(FIRST_COMMIT, ROWS);
            job.await("all rows were read", () -> SEEN.get() >= ROWS);
            job.await(
                    "all rows were committed",
                    () ->
                            job.tryCheckpoint() != null
                                    && output.committed().stream().distinct().count() >= ROWS);
        } else {
            job.awaitEnd();
        }
        Lines.assertSame(CsvFolder.lines(0, ROWS), output.committed());
    }

    private Session restoring(String savepoint, Engine engine) {
        return table.recoverableSession(engine).set(RESTORE_PATH, savepoint);
    }

    private Job start(Session session) throws Exception {
        session.setUp(output.ddl(OUTPUT));
        session.tables().createTemporarySystemFunction("paced", Paced.class);
        String from = follows ? table.followed() : table.scanned();
        return table.start(
                session,
                "INSERT INTO %s SELECT paced(id), name, part FROM %s".formatted(OUTPUT, from));
    }
}
