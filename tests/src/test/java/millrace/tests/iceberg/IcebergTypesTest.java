package millrace.tests.iceberg;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.lake.AllTypes;
import millrace.tests.lake.Lines;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.shaded.org.apache.parquet.format.Util;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Both engines write a table of all types under each metrics mode, and all read what they wrote.
 */
class IcebergTypesTest {
    private static final int ROWS = 600;
    private static final AllTypes ALL =
            new AllTypes(ROWS)
                    .without("c_multiset")
                    .with("c_floats", "ROW<a DOUBLE, b ROW<c FLOAT NOT NULL, d DOUBLE>>")
                    .with("c odd.name", "STRING")
                    .tame("c_timestamp9", "c_ltz9");

    private static final Map<String, String> SETTINGS =
            Map.of(
                    "plain",
                    "'write.parquet.page-row-limit' = '100'",
                    "whole",
                    """
                    'write.metadata.metrics.default' = 'full',
                    'write.parquet.compression-codec' = 'snappy',
                    'write.parquet.page-version' = 'v2',
                    'write.parquet.bloom-filter-enabled.column.c_int' = 'true'""",
                    "mixed",
                    """
                    'write.metadata.metrics.default' = 'counts',
                    'write.metadata.metrics.column.c_string' = 'truncate(3)',
                    'write.metadata.metrics.column.c_bytes' = 'truncate(1)',
                    'write.metadata.metrics.column.c_double' = 'none',
                    'write.metadata.metrics.column.c_row.a' = 'full',
                    'write.metadata.metrics.column.c odd.name' = 'full',
                    'write.parquet.stats-enabled.column.c_bigint' = 'false',
                    'write.parquet.stats-enabled.column.c_float' = 'false',
                    'write.parquet.compression-codec' = 'gzip'""");

    @TempDir static Path folder;

    private static Warehouse lake;

    /** Tables outside a catalog keep the declared types, such as TINYINT and TIMESTAMP(3). */
    @BeforeAll
    static void write() throws Exception {
        lake = new Warehouse(folder);
        for (Engine engine : Engine.values()) {
            Session session = lake.session(engine, ALL.ddl("src"));
            List<String> inserts = new ArrayList<>();
            SETTINGS.forEach(
                    (name, options) -> {
                        session.setUp(
                                """
                                CREATE TABLE %1$s (%2$s) WITH (
                                  'connector' = 'iceberg', 'catalog-name' = 'lake',
                                  'catalog-type' = 'hadoop', 'catalog-database' = 'db',
                                  'warehouse' = '%3$s', 'format-version' = '3', %4$s)"""
                                        .formatted(name + engine, ALL.columns(), folder, options));
                        inserts.add(
                                "INSERT INTO "
                                        + name
                                        + engine
                                        + " SELECT * FROM src WHERE id >= 0");
                    });
            Warehouse.insert(session, inserts.toArray(String[]::new));
        }
    }

    @Test
    void filesAndStatisticsEqualStocks() throws Exception {
        for (String name : SETTINGS.keySet()) {
            DataFile stock = lake.files(name + STOCK).get(0);
            assertThat(lake.files(name + MILLRACE)).hasSize(1);
            DataFile ours = lake.files(name + MILLRACE).get(0);
            DataFiles.assertNative(ours);
            assertThat(DataFiles.statistics(ours)).as(name).isEqualTo(DataFiles.statistics(stock));
            assertThat(describe(ours)).as(name).isEqualTo(describe(stock));
        }
    }

    @Test
    void eachEngineReadsWhatEitherWrote() throws Exception {
        Warehouse.Read read =
                lake.assertReadsAlike(
                        """
                        SELECT * FROM lake.db.plainSTOCK UNION ALL SELECT * FROM lake.db.plainMILLRACE
                        UNION ALL SELECT * FROM lake.db.wholeMILLRACE
                        UNION ALL SELECT * FROM lake.db.mixedMILLRACE""");
        assertThat(read.filesRead()).isEqualTo(4);
        List<String> fourTimes =
                ALL.lines().stream().flatMap(l -> List.of(l, l, l, l).stream()).toList();
        Lines.assertSame(fourTimes, read.lines());
    }

    /** pyiceberg takes a NULL array of rows for an empty one, whoever wrote it. */
    @Test
    @Tag("long")
    void pyicebergAndPyarrowAgree() throws Exception {
        List<String> lines =
                Warehouse.pyiceberg(
                        """
                        for folder in args:
                            emit(load(folder).scan().to_arrow())
                        emit(pq.read_table(args[1] + "/data"))
                        """,
                        lake.path("plain" + STOCK),
                        lake.path("plain" + MILLRACE));
        Lines.assertSame(lines.subList(0, ROWS), lines.subList(ROWS, 2 * ROWS));
        Lines.assertSame(ALL.lines(), lines.subList(2 * ROWS, lines.size()));
    }

    private static Map<String, Object> describe(DataFile file) throws IOException {
        ParquetMetadata footer = DataFiles.footer(file);
        byte[] bytes = Files.readAllBytes(DataFiles.path(file));
        Map<String, Object> facts = new TreeMap<>(footer.getFileMetaData().getKeyValueMetaData());
        facts.put("schema", footer.getFileMetaData().getSchema().toString());
        for (var chunk : footer.getBlocks().get(0).getColumns()) {
            int page = (int) chunk.getFirstDataPageOffset();
            var rest = new ByteArrayInputStream(bytes, page, bytes.length - page);
            facts.put(
                    chunk.getPath().toDotString(),
                    List.of(
                            chunk.getCodec(),
                            chunk.getValueCount(),
                            chunk.getBloomFilterOffset() > 0,
                            Util.readPageHeader(rest).getType()));
        }
        return facts;
    }
}
