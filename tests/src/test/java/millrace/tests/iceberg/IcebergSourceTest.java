package millrace.tests.iceberg;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Session;
import millrace.tests.lake.Lines;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A source emits the rows that Iceberg's does, whatever has happened to its table. */
class IcebergSourceTest {
    private static final int ROWS = 3000;
    private static final String COLUMNS =
            """
            id INT, p STRING, n INT, f FLOAT, d DECIMAL(9, 2), s STRING, ts TIMESTAMP(6), \
            r ROW<a INT, b STRING>""";
    private static final String SOURCE =
            Warehouse.source("src", COLUMNS, ROWS, IcebergSourceTest::row);

    @TempDir static Path folder;

    private static Warehouse lake;

    @BeforeAll
    static void write() throws Exception {
        lake = new Warehouse(folder);
        String create = "CREATE TABLE lake.db.%s (" + COLUMNS + ") PARTITIONED BY (p) WITH (%s)";
        String smallGroups = "'write.parquet.row-group-size-bytes' = '4000'";
        Warehouse.insert(
                lake.session(
                        STOCK,
                        SOURCE,
                        create.formatted("t", smallGroups),
                        create.formatted("evolving", "'format-version' = '3'")),
                "INSERT INTO lake.db.t SELECT * FROM src",
                "INSERT INTO lake.db.evolving SELECT * FROM src WHERE id < 500");
    }

    /** Iceberg passes NULL for {@code n < 5}, but only in row groups that may hold such a value. */
    @Test
    void filtersPassTheSameRows() throws Exception {
        List<String> conditions =
                List.of(
                        "n < 900",
                        "n <> 10 AND p = 'b'",
                        "n >= 2500 OR s IS NULL",
                        "f > 2000 OR f <= 0",
                        "d > 10.005 AND p <= 'a'",
                        "d <= 3.5 OR s LIKE 'é1%'",
                        "s = 'a13' OR ts > TIMESTAMP '1970-01-01 00:40:00.000001'");
        Warehouse.Read read =
                lake.assertReadsAlike(
                        conditions.stream()
                                .map(
                                        condition ->
                                                "SELECT id, p, r.b FROM lake.db.t WHERE "
                                                        + condition)
                                .collect(Collectors.joining(" UNION ALL ")));
        assertThat(read.filesRead()).isGreaterThan(conditions.size());
        assertThat(read.filesRefused()).isZero();
    }

    @Test
    void splitsLimitsAndCounts() throws Exception {
        Warehouse.Read read =
                lake.assertReadsAlike(
                        """
                        SELECT id FROM lake.db.t /*+ OPTIONS('split-size' = '3000') */
                        UNION ALL (SELECT n FROM lake.db.t LIMIT 1234)
                        UNION ALL SELECT 1 FROM lake.db.t /*+ OPTIONS('split-size' = '9000') */""");
        assertThat(read.lines()).hasSize(2 * ROWS + 1234);
        assertThat(read.filesRead()).isGreaterThan(10);
    }

    @Test
    @Tag("long")
    void schemasPartitionsAndFormatsEvolve() throws Exception {
        Table table = lake.table("evolving");
        long first = table.currentSnapshot().snapshotId();
        table.updateSchema()
                .renameColumn("s", "text")
                .deleteColumn("ts")
                .updateColumn("n", Types.LongType.get())
                .updateColumn("f", Types.DoubleType.get())
                .updateColumn("d", Types.DecimalType.of(20, 2))
                .addColumn("given", Types.IntegerType.get(), Literal.of(42))
                .addColumn("r", "c", Types.LongType.get())
                .renameColumn("r.a", "z")
                .commit();
        table.updateSchema().addColumn("s", Types.StringType.get()).commit();
        table.updateSpec().removeField("p").commit();
        String rest =
                """
                INSERT INTO lake.db.evolving /*+ OPTIONS('write-format' = '%s') */
                SELECT id, p, n, f, d, s, ROW(r.a, r.b, CAST(id AS BIGINT)), id, 'new'
                FROM src WHERE MOD(id, 10) = %d""";
        Session writer = lake.session(STOCK, SOURCE);
        Warehouse.insert(
                writer,
                rest.formatted("parquet", 1),
                rest.formatted("orc", 2),
                rest.formatted("avro", 3));

        // Iceberg's reader leaves a promoted decimal its old precision, which Flink asserts on.
        String columns = "id, p, n, f, CAST(d AS STRING), text, r, given, s";
        Warehouse.Read read =
                lake.assertReadsAlike(
                        """
                        SELECT %s FROM lake.db.evolving WHERE given >= 42 UNION ALL
                        SELECT %<s FROM lake.db.evolving /*+ OPTIONS('snapshot-id' = '%d') */
                        WHERE n > 100"""
                                .formatted(columns, first));
        assertThat(read.filesRead()).isEqualTo(3 + 1 + 3);
    }

    @Test
    @Tag("long")
    void theWatermarkColumnGivesTheSameWatermarks() throws Exception {
        String query =
                """
                SELECT id + 1 FROM lake.db.t
                /*+ OPTIONS('watermark-column' = 'ts', 'split-size' = '1000000') */ WHERE s <> 'a'""";
        List<Object> expected = events(lake.session(STOCK).run(query));
        assertThat(expected).filteredOn(Long.class::isInstance).hasSizeGreaterThan(2);
        assertThat(events(lake.assertReadsAlike(query).recording())).isEqualTo(expected);
    }

    @Test
    void whatStaysWithIcebergSaysWhy() {
        Session session =
                lake.session(
                        MILLRACE,
                        """
                        CREATE TABLE narrow (id TINYINT) WITH (
                          'connector' = 'iceberg', 'catalog-name' = 'lake', 'catalog-type' = 'hadoop',
                          'catalog-database' = 'db', 'catalog-table' = 't', 'warehouse' = '%s')"""
                                .formatted(folder));
        Map<String, String> reasons =
                Map.of(
                        "SELECT record_count + 1 FROM lake.db.`t$files`", "metadata table",
                        "SELECT id + 1 FROM narrow", "Iceberg gives INT for the declared TINYINT");
        reasons.forEach(
                (query, reason) ->
                        assertThat(session.explain(query).rowEdges())
                                .anyMatch(edge -> edge.contains(reason)));
        session.set("table.exec.iceberg.use-flip27-source", false);
        assertThat(session.explain("SELECT id + 1 FROM lake.db.t").rowEdges())
                .anyMatch(edge -> edge.contains("use-flip27-source"));
    }

    /** The second file has no field ids, other names and another order. */
    @Test
    @Tag("long")
    void filesOfPyicebergAndANameMapping() throws Exception {
        lake.session(STOCK, "CREATE TABLE lake.db.py (%s)".formatted(COLUMNS));
        List<String> expected =
                Warehouse.pyiceberg(
                        """
                        rows = load(args[0]).scan().to_arrow()
                        table = load(args[1])
                        table.append(rows)
                        plain = pa.Table.from_pylist(rows.to_pylist()).select(["s", "r", "p"])
                        plain = plain.cast(pa.schema([("s", pa.string()),
                            ("r", pa.struct([("a", pa.int32()), ("b", pa.string())])), ("p", pa.string())]))
                        pq.write_table(plain, args[1] + "/plain.parquet")
                        table.add_files([args[1] + "/plain.parquet"])
                        table.update_schema().rename_column("s", "text").commit()
                        emit(table.scan().to_arrow())
                        """,
                        lake.path("t"),
                        lake.path("py"));
        Warehouse.Read read = lake.assertReadsAlike("SELECT * FROM lake.db.py");
        Lines.assertSame(expected, read.lines());
        assertThat(read.filesRead()).isEqualTo(2);
    }

    private static List<Object> events(Recording recording) {
        return recording.events().stream()
                .<Object>map(
                        event ->
                                event instanceof Recording.Watermark watermark
                                        ? watermark.timestamp()
                                        : Lines.of(((Recording.Change) event).row().get()))
                .toList();
    }

    private static RowData row(int i) {
        return GenericRowData.of(
                i,
                i % 3 == 0 ? null : StringData.fromString(i % 3 == 1 ? "a" : "b"),
                i % 7 == 0 ? null : i,
                i % 11 == 0
                        ? null
                        : i % 11 == 1 ? Float.NaN : i % 11 == 2 ? -0f : (Float) (float) i,
                i % 13 == 0 ? null : DecimalData.fromBigDecimal(BigDecimal.valueOf(i, 2), 9, 2),
                i % 17 == 0 ? null : StringData.fromString((i % 2 == 0 ? "é" : "a") + i % 50),
                TimestampData.fromEpochMillis(i * 1000L, 1000),
                i % 19 == 0
                        ? null
                        : GenericRowData.of(i % 2 == 0 ? null : i, StringData.fromString("b")));
    }
}
