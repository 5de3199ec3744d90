package millrace.tests.iceberg;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import millrace.columnar.ParquetScan;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.lake.Lines;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A position in a file counts the rows that are left by skipped groups, filters and deletes. */
public class IcebergPositionTest {
    private static final String COLUMNS = "k INT NOT NULL, v INT";
    private static final int ROWS = 40_000;

    /** Every other stretch of rows has only NULLs and values that fail. */
    private static final String QUERY = "SELECT paced(k), v FROM lake.db.t WHERE v < 90";

    private static volatile boolean slow;

    @TempDir Path folder;

    /** Keeps a job in mid-file. */
    public static final class Paced extends ScalarFunction {
        public Integer eval(Integer value) {
            if (slow) {
                LockSupport.parkNanos(300_000);
            }
            return value;
        }
    }

    @Test
    void aSavepointPassesBothWays() throws Exception {
        Warehouse lake = new Warehouse(folder);
        String source =
                Warehouse.source(
                        "src",
                        COLUMNS,
                        ROWS,
                        i ->
                                GenericRowData.of(
                                        i % 10 == 9 ? i - 5 : i,
                                        i % 7 == 0 ? null : i % 100 + i / 2000 % 2 * 100));
        String create =
                """
                CREATE TABLE lake.db.t (%s, PRIMARY KEY (k) NOT ENFORCED)
                WITH ('write.parquet.row-group-size-bytes' = '4000')"""
                        .formatted(COLUMNS);
        Warehouse.insert(
                lake.session(STOCK, source, create), "INSERT INTO lake.db.t SELECT * FROM src");
        List<String> expected = Lines.of(session(lake, STOCK, null).run(QUERY));

        long refused = ParquetScan.filesRefused();
        List<String> lines = new ArrayList<>();
        String savepoint = null;
        slow = true;
        for (Engine engine : List.of(STOCK, MILLRACE)) {
            Recording rows = new Recording();
            try (Job job = session(lake, engine, savepoint).start(QUERY, rows)) {
                job.await("rows were read", () -> rows.changes().size() > 2000);
                savepoint = job.stopWithSavepoint(folder, SavepointFormatType.CANONICAL);
            }
            lines.addAll(Lines.of(rows));
        }
        assertThat(lines).hasSizeLessThan(expected.size());
        slow = false;
        lines.addAll(Lines.of(session(lake, STOCK, savepoint).run(QUERY)));
        assertThat(lines).isEqualTo(expected);
        assertThat(ParquetScan.filesRefused()).isEqualTo(refused);
    }

    private static Session session(Warehouse lake, Engine engine, String savepoint) {
        Session session = lake.session(engine).set("millrace.batch-size", 300);
        session.tables().createTemporarySystemFunction("paced", Paced.class);
        return savepoint == null
                ? session
                : session.set("execution.state-recovery.path", savepoint);
    }
}
