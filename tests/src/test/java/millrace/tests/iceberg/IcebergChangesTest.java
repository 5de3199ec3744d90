package millrace.tests.iceberg;

import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.lake.Lines;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables with a primary key get the same files of data and of deletes from either engine. */
class IcebergChangesTest {
    private static final String COLUMNS = "k INT NOT NULL, p STRING NOT NULL, v DOUBLE, n BIGINT";
    private static final List<String> TABLES = List.of("upserts", "changes");

    @TempDir Path folder;

    @Test
    void theDefaultSink() throws Exception {
        assertChangesAlike(false, 2);
    }

    @Test
    @Tag("long")
    void theSinkV2WithDeletionVectors() throws Exception {
        assertChangesAlike(true, 3);
    }

    private void assertChangesAlike(boolean sinkV2, int format) throws Exception {
        List<List<String>> files = new ArrayList<>();
        List<List<String>> rows = new ArrayList<>();
        for (Engine engine : Engine.values()) {
            Warehouse lake = new Warehouse(folder.resolve(engine.name()));
            String create =
                    """
                    CREATE TABLE lake.db.%s (%s, PRIMARY KEY (k, p) NOT ENFORCED) %s
                    WITH ('format-version' = '%d', 'write.upsert.enabled' = '%s')""";
            Session session =
                    lake.session(
                                    engine,
                                    Warehouse.source("src", COLUMNS, 3000, IcebergChangesTest::row),
                                    create.formatted("upserts", COLUMNS, "", format, true),
                                    create.formatted(
                                            "changes",
                                            COLUMNS,
                                            "PARTITIONED BY (p)",
                                            format,
                                            false))
                            .set("table.exec.iceberg.use-v2-sink", sinkV2);
            String insert =
                    """
                    INSERT INTO lake.db.%s /*+ OPTIONS('write-parallelism' = '2') */
                    SELECT k, p, MAX(v), COUNT(*) FROM src GROUP BY k, p HAVING COUNT(*) < 5""";
            Warehouse.insert(
                    session, TABLES.stream().map(insert::formatted).toArray(String[]::new));
            files.add(describe(lake, engine));
            String both = "SELECT * FROM lake.db.upserts UNION ALL SELECT * FROM lake.db.changes";
            rows.add(Lines.of(lake.session(STOCK).run(both)));
        }
        assertThat(files.get(0)).anyMatch(file -> file.contains("EQUALITY_DELETES"));
        Lines.assertSame(files.get(0), files.get(1));
        Lines.assertSame(rows.get(0), rows.get(1));
    }

    private static List<String> describe(Warehouse lake, Engine engine) throws Exception {
        List<String> lines = new ArrayList<>();
        for (String name : TABLES) {
            Table table = lake.table(name);
            List<ContentFile<?>> files = new ArrayList<>(lake.files(name));
            table.snapshots().forEach(s -> deletesOf(table, s.snapshotId()).forEach(files::add));
            for (ContentFile<?> file : files) {
                boolean byPosition = file.content() == FileContent.POSITION_DELETES;
                if (engine.isNative() && !byPosition) {
                    DataFiles.assertNative(file);
                }
                lines.add(name + " " + DataFiles.keysAndValues(file));
                lines.add(
                        "%s %s %s %s"
                                .formatted(
                                        name,
                                        file.content(),
                                        file.equalityFieldIds(),
                                        byPosition
                                                ? file.recordCount()
                                                : DataFiles.statistics(file)));
            }
        }
        return lines;
    }

    private static Iterable<? extends ContentFile<?>> deletesOf(Table table, long snapshot) {
        return SnapshotChanges.builderFor(table)
                .snapshot(table.snapshot(snapshot))
                .build()
                .addedDeleteFiles();
    }

    private static RowData row(int i) {
        int key = i % 227;
        return GenericRowData.of(
                i % 3 == 0 ? key : i,
                StringData.fromString("p" + key % 3),
                i % 5 == 0 ? null : (Double) (i / 4.0),
                0L);
    }
}
