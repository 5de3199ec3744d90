package millrace.tests.iceberg;

import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;
import millrace.tests.harness.Session;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.iceberg.FileScanTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stock's upserts leave position deletes or deletion vectors, and equality deletes. */
class IcebergDeletesTest {
    private static final String COLUMNS = "k INT NOT NULL, v BIGINT, s STRING";
    private static final int KEYS = 5000;

    @TempDir Path folder;

    @Test
    void deletedRowsAreMasked() throws Exception {
        Warehouse lake = new Warehouse(folder);
        String create =
                """
                CREATE TABLE lake.db.%s (%s, PRIMARY KEY (k) NOT ENFORCED) WITH (
                  'format-version' = '%d', 'write.parquet.row-group-size-bytes' = '8000')""";
        Session writer =
                lake.session(
                        STOCK,
                        Warehouse.source("src", COLUMNS, 2 * KEYS, IcebergDeletesTest::row),
                        create.formatted("positions", COLUMNS, 2),
                        create.formatted("vectors", COLUMNS, 3),
                        create.formatted("equal", COLUMNS, 2));
        String upsert =
                "INSERT INTO lake.db.equal /*+ OPTIONS('upsert-enabled' = 'true') */ SELECT * FROM src";
        Warehouse.insert(
                writer,
                "INSERT INTO lake.db.positions SELECT * FROM src",
                "INSERT INTO lake.db.vectors SELECT * FROM src",
                upsert);
        Warehouse.insert(writer, upsert + " WHERE MOD(k, 5) = 0");
        assertThat(deletes(lake, "positions")).containsExactly("POSITION_DELETES PARQUET");
        assertThat(deletes(lake, "vectors")).containsExactly("POSITION_DELETES PUFFIN");
        assertThat(deletes(lake, "equal")).contains("EQUALITY_DELETES PARQUET");

        Warehouse.Read masked =
                lake.assertReadsAlike(
                        """
                        SELECT v, s FROM lake.db.positions UNION ALL
                        SELECT v, s FROM lake.db.vectors /*+ OPTIONS('split-size' = '9000') */
                        WHERE v < 700 OR v > 4000""");
        assertThat(masked.filesRead()).isGreaterThan(2);
        assertThat(masked.filesRefused()).isZero();

        Warehouse.Read merged =
                lake.assertReadsAlike(
                        """
                        SELECT v, s FROM lake.db.equal UNION ALL
                        SELECT k, s FROM lake.db.equal /*+ OPTIONS('split-size' = '9000') */
                        WHERE v < 700 OR v > 4000""");
        assertThat(merged.filesRead()).isPositive();
    }

    private static List<String> deletes(Warehouse lake, String name) throws Exception {
        try (var tasks = lake.table(name).newScan().planFiles()) {
            return StreamSupport.stream(tasks.spliterator(), false)
                    .map(FileScanTask::deletes)
                    .flatMap(List::stream)
                    .map(file -> file.content() + " " + file.format())
                    .distinct()
                    .toList();
        }
    }

    /** The second half writes a third of the keys again. */
    private static RowData row(int i) {
        return GenericRowData.of(
                i < KEYS ? i : i * 3 % KEYS / 3 * 3,
                i % 9 == 0 ? null : (long) i,
                StringData.fromString("s" + i));
    }
}
