package millrace.tests.fluss;

import java.nio.file.Path;
import millrace.tests.cluster.LakeFault;
import millrace.tests.cluster.LakeFault.Packaging;
import millrace.tests.lake.LakeTable;
import millrace.tests.lake.SinkRecovery;
import millrace.tests.lake.SourceRecovery;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The source is exactly-once and the sink at-least-once, as on stock Flink. */
@Tag("long")
class FlussRecoveryTest {
    private static final String BUCKETS = "WITH ('bucket.num' = '2', 'bucket.key' = 'id')";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    @Test
    void aSourceAcrossFailover() throws Exception {
        SourceRecovery.following(table("source_failover", "PARTITIONED BY (part)"), directory)
                .acrossFailover();
    }

    @Test
    void aSourceAcrossSavepoints() throws Exception {
        SourceRecovery.following(table("source_savepoints", BUCKETS), directory).acrossSavepoints();
    }

    @Test
    void aSinkAcrossFailover() throws Exception {
        SinkRecovery.acrossFailover(table("sink_failover", BUCKETS).atLeastOnce());
    }

    @Test
    void aSinkAcrossSavepoints() throws Exception {
        SinkRecovery.acrossSavepoints(table("sink_savepoints", BUCKETS).atLeastOnce(), directory);
    }

    @ParameterizedTest
    @EnumSource(Packaging.class)
    void aKilledTaskManager(Packaging packaging) throws Exception {
        LakeFault.killTaskManager(
                table("killed_" + packaging, BUCKETS).atLeastOnce(), directory, packaging, "fluss");
    }

    private static LakeTable table(String name, String clauses) throws Exception {
        String path = "fluss.fluss." + name;
        String create =
                "CREATE TABLE IF NOT EXISTS %s (%s) %s".formatted(path, LakeTable.COLUMNS, clauses);
        return new LakeTable(path, Fluss.shared().catalog(), create).endless();
    }
}
