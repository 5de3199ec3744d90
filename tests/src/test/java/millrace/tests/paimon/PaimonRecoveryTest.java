package millrace.tests.paimon;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static millrace.tests.harness.Snapshot.RESTORE_PATH;
import static org.apache.paimon.data.BinaryString.fromString;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import millrace.columnar.ParquetScan;
import millrace.tests.cluster.LakeFault;
import millrace.tests.cluster.LakeFault.Packaging;
import millrace.tests.connectors.Playback;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.lake.CsvFolder;
import millrace.tests.lake.LakeTable;
import millrace.tests.lake.Lines;
import millrace.tests.lake.SinkRecovery;
import millrace.tests.lake.SourceRecovery;
import millrace.tests.paimon.Warehouse.DataFile;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Failures and savepoints in the middle of a file lose and repeat nothing. */
class PaimonRecoveryTest {
    private static final String BUCKETED = "'bucket' = '2', 'bucket-key' = 'id'";
    private static final String UNBUCKETED = "'bucket' = '-1'";

    private static final AtomicInteger SEEN = new AtomicInteger();
    private static volatile boolean slow;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private Warehouse warehouse;

    /** Keeps a job inside its split until it has a savepoint. */
    public static final class Slowly extends ScalarFunction {
        public Long eval(Long id) {
            SEEN.incrementAndGet();
            if (slow) {
                LockSupport.parkNanos(100_000);
            }
            return id;
        }
    }

    @BeforeEach
    void open() {
        warehouse = new Warehouse(directory.resolve("warehouse"));
    }

    @Test
    void sinkFailover() throws Exception {
        SinkRecovery.acrossFailover(table(BUCKETED + ", 'sink.parallelism' = '2'"));
        assertThat(warehouse.files("t")).isNotEmpty().allMatch(DataFile::isNative);
    }

    /** Such a writer fails at the end of its input, on stock Flink too. */
    @Test
    @Tag("long")
    void aCoordinatorCommitsAtACheckpoint() throws Exception {
        LakeTable table =
                table("'sink.coordinator-commit.enabled' = 'true', 'write-only' = 'true'");
        Session session =
                new Session(MILLRACE, Session.CHECKPOINTS_ON_REQUEST)
                        .setUp(table.statements().toArray(String[]::new))
                        .setUp(
                                Warehouse.source(
                                        "src", "id BIGINT", 200, i -> new Object[] {(long) i}));
        Playback playback = session.holdAt(0.5);
        session.setUp("INSERT INTO lake.db.t SELECT id + 1, 'a', 'p' FROM src");
        try (Job job = Job.justSubmitted().assertRunsOn(MILLRACE)) {
            job.awaitHeld(playback);
            job.checkpoint();
            job.await("the commit", () -> !warehouse.files("t").isEmpty());
        }
        assertThat(warehouse.files("t"))
                .singleElement()
                .matches(file -> file.isNative() && file.entry().file().rowCount() == 100);
    }

    @Test
    @Tag("long")
    void keyedSinkFailoverAndSavepoints() throws Exception {
        String options = "'primary-key' = 'id,part', 'num-sorted-run.compaction-trigger' = '2'";
        SinkRecovery.acrossFailover(table(options).withRowEdge());
        assertThat(warehouse.files("t")).isNotEmpty().allMatch(DataFile::isNative);
        warehouse = new Warehouse(directory.resolve("second"));
        SinkRecovery.acrossSavepoints(table(options).withRowEdge(), directory);
    }

    @Test
    @Tag("long")
    void bucketedSinkSavepoints() throws Exception {
        sinkSavepoints(BUCKETED + ", 'write-only' = 'true'");
    }

    @Test
    @Tag("long")
    void unbucketedSinkSavepoints() throws Exception {
        sinkSavepoints(UNBUCKETED + ", 'compaction.min.file-num' = '1000'");
    }

    private void sinkSavepoints(String options) throws Exception {
        SinkRecovery.acrossSavepoints(table(options), directory);
        assertThat(warehouse.files("t")).extracting(DataFile::isNative).contains(true, false);
    }

    @Test
    @Tag("long")
    void sourceFailover() throws Exception {
        long before = ParquetScan.filesRead();
        SourceRecovery.following(table(UNBUCKETED), directory).acrossFailover();
        assertThat(ParquetScan.filesRead()).isGreaterThan(before);
    }

    @Test
    @Tag("long")
    void sourceSavepoints() throws Exception {
        SourceRecovery.scanning(table(UNBUCKETED), directory).acrossSavepoints();
    }

    /** A position counts what is left by the filter's pages and by the deletion vectors. */
    @Test
    @Tag("long")
    void positionsUnderAFilterAndDeletionVectors() throws Exception {
        String options =
                """
                'primary-key' = 'id', 'bucket' = '1', 'deletion-vectors.enabled' = 'true',
                'target-file-size' = '20 kb', 'parquet.page.row.count.limit' = '100'""";
        warehouse
                .session(STOCK)
                .setUp(
                        "CREATE TABLE lake.db.t (%s) WITH (%s)"
                                .formatted(LakeTable.COLUMNS, options));
        warehouse.commit("t", 100_000, i -> row(RowKind.INSERT, i));
        warehouse.commit("t", 1000, i -> row(RowKind.DELETE, 97 * i));
        CsvFolder output = new CsvFolder(directory.resolve("out"));

        String savepoint = null;
        for (Engine engine : List.of(STOCK, MILLRACE, STOCK)) {
            slow = true;
            try (Job job = startFiltered(engine, savepoint, output)) {
                int target = SEEN.get() + 3000;
                job.await("rows were read", () -> SEEN.get() > target);
                savepoint = job.savepoint(directory, SavepointFormatType.CANONICAL);
            }
        }
        slow = false;
        long before = ParquetScan.filesRead();
        try (Job job = startFiltered(MILLRACE, savepoint, output)) {
            job.awaitEnd();
        }
        assertThat(ParquetScan.filesRead()).isGreaterThan(before);
        Lines.assertSame(
                IntStream.range(0, 100_000)
                        .filter(i -> (i % 97 != 0 || i >= 97_000) && i > 1234)
                        .filter(i -> i < 2345 || i > 5678)
                        .mapToObj(i -> i + ",n" + i + ",p")
                        .toList(),
                output.committed());
    }

    private Job startFiltered(Engine engine, String savepoint, CsvFolder output) throws Exception {
        Session session =
                warehouse.session(engine, Session.CHECKPOINTS_ON_REQUEST).setUp(output.ddl("copy"));
        if (savepoint != null) {
            session.set(RESTORE_PATH, savepoint);
        }
        session.tables().createTemporarySystemFunction("slowly", Slowly.class);
        session.setUp(
                """
                INSERT INTO copy SELECT slowly(id), name, part FROM lake.db.t %s
                WHERE id > 1234 AND (id < 2345 OR id > 5678)"""
                        .formatted(Warehouse.BOUNDED));
        return Job.justSubmitted().assertRunsOn(engine);
    }

    private static GenericRow row(RowKind kind, long id) {
        return GenericRow.ofKind(kind, id, fromString("n" + id), fromString("p"));
    }

    @Test
    @Tag("long")
    void killedTaskManagerWithTheConnectorInLib() throws Exception {
        killTaskManager(UNBUCKETED, Packaging.LIB);
    }

    @Test
    @Tag("long")
    void killedTaskManagerWithTheConnectorInTheJob() throws Exception {
        killTaskManager(BUCKETED, Packaging.JOB);
    }

    private void killTaskManager(String options, Packaging packaging) throws Exception {
        LakeTable table = table(options + ", 'compaction.min.file-num' = '1000'");
        LakeFault.killTaskManager(table, directory, packaging, "hadoop", "paimon");
        assertThat(warehouse.files("t")).anyMatch(DataFile::isNative);
    }

    /** Paimon's committer fails its job on purpose once it has committed what a restore brought. */
    private LakeTable table(String options) {
        List<String> statements = new ArrayList<>(warehouse.statements());
        statements.add(
                "CREATE TABLE IF NOT EXISTS lake.db.t (%s) PARTITIONED BY (part) WITH (%s)"
                        .formatted(LakeTable.COLUMNS, options));
        return new LakeTable("lake.db.t", statements.toArray(String[]::new))
                .scanWith("'scan.bounded' = 'true'")
                .followWith("'continuous.discovery-interval' = '100 ms'")
                .set("restart-strategy.fixed-delay.attempts", 5);
    }
}
