package millrace.tests.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import millrace.columnar.ParquetScan;
import millrace.tests.cluster.LakeFault;
import millrace.tests.cluster.LakeFault.Packaging;
import millrace.tests.lake.LakeTable;
import millrace.tests.lake.SinkRecovery;
import millrace.tests.lake.SourceRecovery;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Failures in mid-write and mid-file, and savepoints that pass between the engines. */
@Tag("long")
class IcebergRecoveryTest {
    private static final String V2 = "table.exec.iceberg.use-v2-sink";
    private static final String HASHED =
            "PARTITIONED BY (part) WITH ('write.distribution-mode' = 'hash')";
    private static final String SMALL_GROUPS =
            "WITH ('write.parquet.row-group-size-bytes' = '50000')";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @Test
    void sinkFailover() throws Exception {
        SinkRecovery.acrossFailover(table(HASHED));
        assertThat(writtenNatively()).containsOnly(true);
    }

    @Test
    void sinkV2Failover() throws Exception {
        SinkRecovery.acrossFailover(table(SMALL_GROUPS).set(V2, true));
        assertThat(writtenNatively()).containsOnly(true);
    }

    @Test
    void sinkSavepoints() throws Exception {
        SinkRecovery.acrossSavepoints(table(HASHED), folder);
        assertThat(writtenNatively()).contains(true, false);
    }

    @Test
    void sinkV2Savepoints() throws Exception {
        SinkRecovery.acrossSavepoints(table(HASHED).set(V2, true), folder);
        assertThat(writtenNatively()).contains(true, false);
    }

    @Test
    void sourceFailover() throws Exception {
        long read = ParquetScan.filesRead();
        SourceRecovery.following(table(SMALL_GROUPS), folder).acrossFailover();
        assertThat(ParquetScan.filesRead()).isGreaterThan(read);
    }

    @Test
    void sourceSavepoints() throws Exception {
        long refused = ParquetScan.filesRefused();
        SourceRecovery.scanning(table(HASHED), folder).acrossSavepoints();
        assertThat(ParquetScan.filesRefused()).isEqualTo(refused);
    }

    @Test
    void killedTaskManager() throws Exception {
        LakeFault.killTaskManager(
                table(SMALL_GROUPS).set(V2, true), folder, Packaging.LIB, "hadoop", "iceberg");
        assertThat(writtenNatively()).contains(true);
    }

    @Test
    void killedTaskManagerWithTheConnectorInTheJobsJar() throws Exception {
        LakeFault.killTaskManager(table(HASHED), folder, Packaging.JOB, "hadoop", "iceberg");
        assertThat(writtenNatively()).contains(true);
    }

    private Warehouse lake() {
        return new Warehouse(folder.resolve("lake"));
    }

    private LakeTable table(String clauses) {
        String create =
                "CREATE TABLE IF NOT EXISTS lake.db.t (%s) %s"
                        .formatted(LakeTable.COLUMNS, clauses);
        return new LakeTable("lake.db.t", lake().statements(create))
                .set("table.exec.iceberg.infer-source-parallelism", false)
                .followWith(
                        """
                        'streaming' = 'true', 'monitor-interval' = '100 ms', \
                        'starting-strategy' = 'TABLE_SCAN_THEN_INCREMENTAL'""");
    }

    private List<Boolean> writtenNatively() throws Exception {
        List<Boolean> natives = new ArrayList<>();
        for (DataFile file : lake().files("t")) {
            natives.add(
                    DataFiles.footer(file).getFileMetaData().getCreatedBy().contains("millrace"));
        }
        return natives;
    }
}
