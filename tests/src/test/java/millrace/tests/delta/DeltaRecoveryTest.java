package millrace.tests.delta;

import static millrace.tests.delta.DeltaTables.ddl;

import java.nio.file.Path;
import millrace.tests.cluster.LakeFault;
import millrace.tests.lake.LakeTable;
import millrace.tests.lake.SinkRecovery;
import millrace.tests.lake.SourceRecovery;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Failures and savepoints, which pass between the form by rows and that by batches. */
class DeltaRecoveryTest {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    @Test
    @Tag("long")
    void sinkAcrossFailover() throws Exception {
        SinkRecovery.acrossFailover(table());
    }

    @Test
    @Tag("long")
    void sinkAcrossSavepoints() throws Exception {
        SinkRecovery.acrossSavepoints(table(), directory);
    }

    @Test
    @Tag("long")
    void streamAcrossFailover() throws Exception {
        SourceRecovery.following(table(), directory).acrossFailover();
    }

    @Test
    @Tag("long")
    void streamAcrossSavepoints() throws Exception {
        SourceRecovery.following(table(), directory).acrossSavepoints();
    }

    @Test
    void snapshotAcrossSavepoints() throws Exception {
        SourceRecovery.scanning(table(), directory).acrossSavepoints();
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void killedTaskManager(LakeFault.Packaging packaging) throws Exception {
        LakeFault.killTaskManager(table(), directory, packaging, "hadoop", "delta");
    }

    private LakeTable table() {
        String schema = "(" + LakeTable.COLUMNS + ") PARTITIONED BY (part)";
        return new LakeTable("t", ddl("t", schema, directory.resolve("t")))
                .followWith("'scan.mode' = 'stream', 'scan.poll-interval' = '50 ms'");
    }
}
