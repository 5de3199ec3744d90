package millrace.tests.files;

import java.nio.file.Path;
import millrace.tests.cluster.LakeFault;
import millrace.tests.cluster.LakeFault.Packaging;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.lake.AllTypes;
import millrace.tests.lake.LakeTable;
import millrace.tests.lake.Lines;
import millrace.tests.lake.Python;
import millrace.tests.lake.SinkRecovery;
import millrace.tests.lake.SourceRecovery;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The shared scenarios on plain files of CSV, where a failure is no lake connector's fault. */
@Tag("long")
class ScenariosTest {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    @Test
    void flinkAndPythonWriteTheSameLines() throws Exception {
        AllTypes all = new AllTypes(200);
        Session session = new Session(Engine.STOCK).setUp(all.ddl("t"));
        Lines.assertSame(all.lines(), Lines.of(session.run("SELECT * FROM t")));

        all.tameTimes().without("c_multiset");
        Session writer =
                new Session(Engine.STOCK)
                        .setUp(
                                all.ddl("t"),
                                """
                                CREATE TABLE f (%s) WITH (
                                  'connector' = 'filesystem', 'path' = '%s', 'format' = 'parquet',
                                  'parquet.utc-timezone' = 'true',
                                  'parquet.write.int64.timestamp' = 'true',
                                  'parquet.timestamp.time.unit' = 'nanos')"""
                                        .formatted(all.columns(), directory.toUri()));
        writer.tables().executeSql("INSERT INTO f SELECT * FROM t").await();
        Lines.assertSame(
                all.lines(),
                Python.run(
                        "import pyarrow.parquet as pq; emit(pq.read_table(args[0]))", directory));
    }

    @Test
    void sinkFailover() throws Exception {
        SinkRecovery.acrossFailover(table());
    }

    @Test
    void sinkSavepoints() throws Exception {
        SinkRecovery.acrossSavepoints(table(), directory);
    }

    @Test
    void sourceFailover() throws Exception {
        SourceRecovery.following(table(), directory).acrossFailover();
    }

    @Test
    void sourceSavepoints() throws Exception {
        SourceRecovery.scanning(table(), directory).acrossSavepoints();
    }

    @Test
    void killedTaskManager() throws Exception {
        LakeFault.killTaskManager(table(), directory, Packaging.LIB);
    }

    private LakeTable table() {
        String ddl =
                "CREATE TABLE t (%s) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv')"
                        .formatted(LakeTable.COLUMNS, directory.resolve("t").toUri());
        return new LakeTable("t", ddl).followWith("'source.monitor-interval' = '100 ms'");
    }
}
