package millrace.tests.files;

import java.nio.file.Path;
import millrace.tests.cluster.LakeFault;
import millrace.tests.cluster.LakeFault.Packaging;
import millrace.tests.harness.Engine;
import millrace.tests.lake.LakeTable;
import millrace.tests.lake.SinkRecovery;
import millrace.tests.lake.SourceRecovery;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No interruption of a source or a sink of Parquet loses or repeats a row. */
class ParquetRecoveryTest {
    private static final String PARTITIONED = " PARTITIONED BY (part)";
    private static final String SMALL_GROUPS = ", 'parquet.block.size' = '20000'";
    private static final String COMPACTED =
            ", 'auto-compaction' = 'true', 'sink.parallelism' = '2'";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    /** Row groups have reached the files that are given up. */
    @Test
    void sinkFailover() throws Exception {
        SinkRecovery.acrossFailover(table(PARTITIONED, ", 'parquet.block.size' = '2000'"));
        ParquetFiles.assertWrittenBy(Engine.MILLRACE, folder());
    }

    @Test
    void sinkSavepoints() throws Exception {
        SinkRecovery.acrossSavepoints(table(PARTITIONED, ""), directory);
    }

    @Tag("long")
    @Test
    void compactingSinkFailover() throws Exception {
        SinkRecovery.acrossFailover(table(PARTITIONED, COMPACTED));
        ParquetFiles.assertWrittenBy(Engine.MILLRACE, folder());
    }

    @Tag("long")
    @Test
    void compactingSinkSavepoints() throws Exception {
        SinkRecovery.acrossSavepoints(table(PARTITIONED, COMPACTED), directory);
    }

    @Test
    void sourceFailover() throws Exception {
        SourceRecovery.following(table("", SMALL_GROUPS), directory).acrossFailover();
        ParquetFiles.assertReadBy(Engine.MILLRACE, folder());
    }

    /** Flink waits 30 s for its reader of Parquet when a job ends in mid-file. */
    @Tag("long")
    @Test
    void sourceSavepoints() throws Exception {
        SourceRecovery.scanning(table("", SMALL_GROUPS), directory).acrossSavepoints();
    }

    /** Only the tests have {@link BlockStorage}. */
    @Tag("long")
    @ParameterizedTest
    @CsvSource({"LIB, parquet", "JOB, parquet-bundle"})
    void killedTaskManager(Packaging packaging, String jars) throws Exception {
        String options = packaging == Packaging.JOB ? COMPACTED : "";
        String ddl =
                FileTables.table("t", "(" + LakeTable.COLUMNS + ")", "parquet", folder(), options);
        LakeFault.killTaskManager(table(ddl), directory, packaging, "hadoop", jars);
    }

    private LakeTable table(String partitions, String options) {
        String definition = "(" + LakeTable.COLUMNS + ")" + partitions;
        return table(ParquetFiles.table("t", definition, folder(), options));
    }

    private static LakeTable table(String ddl) {
        return new LakeTable("t", ddl).followWith("'source.monitor-interval' = '100 ms'");
    }

    private Path folder() {
        return directory.resolve("t");
    }
}
