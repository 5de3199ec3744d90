package millrace.tests.paimon;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import millrace.columnar.ParquetScan;
import millrace.tests.harness.Session;
import millrace.tests.lake.AllTypes;
import millrace.tests.lake.Lines;
import millrace.tests.lake.Python;
import millrace.tests.paimon.Warehouse.DataFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Paimon's Python library shares no code with its connector, and encodes with pyarrow. */
@Tag("long")
class PypaimonTest {
    private static final String READ_AND_COPY =
            """
            from pypaimon import CatalogFactory
            catalog = CatalogFactory.create({"warehouse": args[0]})
            read = catalog.get_table("db.ours").new_read_builder()
            rows = read.new_read().to_arrow(read.new_scan().plan().splits())
            emit(rows)
            builder = catalog.get_table("db.theirs").new_batch_write_builder()
            write = builder.new_write()
            write.write_arrow(rows)
            builder.new_commit().commit(write.prepare_commit())
            """;

    @Test
    void readsOursAndWritesForUs(@TempDir Path directory) throws Exception {
        AllTypes all = new AllTypes(300).tameTimes().without("c_multiset");
        Warehouse warehouse = new Warehouse(directory);
        String ddl = "CREATE TABLE lake.db.%s (" + all.columns() + ")";
        Session session =
                warehouse
                        .session(MILLRACE)
                        .setUp(all.ddl("src"), ddl.formatted("ours"), ddl.formatted("theirs"));
        Warehouse.insert(session, "INSERT INTO lake.db.ours SELECT * FROM src WHERE id >= 0");
        assertThat(warehouse.files("ours")).isNotEmpty().allMatch(DataFile::isNative);
        Lines.assertSame(all.lines(), Python.run(READ_AND_COPY, directory));

        String query = "SELECT * FROM lake.db.theirs " + Warehouse.BOUNDED;
        long before = ParquetScan.filesRead();
        List<String> lines = Lines.of(warehouse.session(MILLRACE).run(query));
        assertThat(ParquetScan.filesRead()).isGreaterThan(before);
        Lines.assertSame(Lines.of(warehouse.session(STOCK).run(query)), lines);
        Lines.assertSame(all.lines(), lines);
    }
}
