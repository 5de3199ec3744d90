package millrace.tests.delta;

import static millrace.tests.delta.DeltaTables.ddl;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import millrace.tests.connectors.ProgrammedTable;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.lake.AllTypes;
import millrace.tests.lake.Lines;
import millrace.tests.lake.Python;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables of all types pass both ways between deltalake and each form of the connector. */
class DeltaTypesTest {
    /**
     * For each of our tables: what deltalake reads, what DuckDB finds in the files, who wrote
     * those, and the statistics. Then deltalake writes the rows into a table of its own.
     */
    private static final String EXCHANGE =
            """
            import duckdb, json, pyarrow as pa, pyarrow.parquet as pq
            from deltalake import DeltaTable, QueryBuilder, write_deltalake
            for path in args[1:]:
                table = DeltaTable(path)
                rows = table.to_pyarrow_table()
                emit(rows)
                print('--')
                (file,) = table.file_uris()
                emit(duckdb.sql('SELECT * FROM read_parquet(?)', params=[file]).to_arrow_table())
                print('--')
                print(pq.read_metadata(file).created_by)
                print(next(json.loads(line)['add']['stats']
                    for line in open(f'{path}/_delta_log/{1:020}.json') if '"add"' in line))
                query = QueryBuilder().register('t', table)
                print(pa.table(query.execute('SELECT count(c_int) FROM t WHERE id >= 100').read_all())[0][0])
                print('--')
            write_deltalake(args[0], rows)
            """;

    private static final String PARTITIONS =
            """
            (id INT, s STRING, b BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INT, i64 BIGINT, f FLOAT,
             d DOUBLE, n DECIMAL(20, 3), born DATE, t TIMESTAMP(6), z TIMESTAMP_LTZ(6))
            PARTITIONED BY (z, s, b, i8, i16, i32, i64, f, d, n, born, t)""";

    private static final List<String> ODD_TEXTS =
            List.of(
                    "..",
                    "a/b",
                    "100%",
                    "%41",
                    "a b+c",
                    "x=y:z#?*",
                    "\"q\\\n",
                    "é😀",
                    "e\u0301",
                    "null",
                    "__HIVE_DEFAULT_PARTITION__",
                    "long".repeat(100));

    @TempDir Path directory;

    @Test
    void allTypesPassBothWays() throws Exception {
        AllTypes all =
                new AllTypes(300)
                        .without("c_time0", "c_time3", "c_timestamp9", "c_ltz9", "c_multiset");
        String schema = "(" + all.columns() + ")";
        for (Engine engine : Engine.values()) {
            Session session =
                    new Session(engine).setUp(all.ddl("src"), ddl("t", schema, table(engine)));
            DeltaTables.insert(session, "INSERT INTO t SELECT * FROM src WHERE id >= 0");
        }
        Path theirs = directory.resolve("theirs");
        List<String> output =
                Python.run(EXCHANGE, theirs, table(Engine.STOCK), table(Engine.MILLRACE));
        List<List<String>> parts =
                Stream.of(String.join("\n", output).split("\n--\n?"))
                        .map(part -> part.lines().toList())
                        .toList();
        long present = all.rows().stream().skip(100).filter(row -> !row.isNullAt(4)).count();
        for (Engine engine : Engine.values()) {
            int first = 3 * engine.ordinal();
            Lines.assertSame(all.lines(), parts.get(first));
            Lines.assertSame(all.lines(), parts.get(first + 1));
            List<String> facts = parts.get(first + 2);
            assertThat(facts.get(0)).startsWith(engine.isNative() ? "parquet-cpp" : "parquet-mr");
            assertThat(facts.get(1))
                    .isEqualTo(parts.get(2).get(1))
                    .startsWith("{\"numRecords\":300,\"minValues\":{\"id\":0,")
                    .contains("\"maxValues\":{\"id\":299,", "\"nullCount\":{\"id\":0,")
                    .doesNotContain("NaN", "Infinity")
                    .hasSizeLessThan(4000);
            assertThat(facts.get(2)).isEqualTo(String.valueOf(present));

            for (Path table : List.of(theirs, table(Engine.values()[1 - engine.ordinal()]))) {
                Session session = new Session(engine).setUp(ddl("t", schema, table));
                Lines.assertSame(
                        all.lines(), Lines.of(DeltaTables.read(session, "SELECT * FROM t")));
            }
        }
    }

    @Test
    void partitionValuesOfAllTypesAndOddTextsPassBothWays() throws Exception {
        List<RowData> rows = new ArrayList<>(List.of(new GenericRowData(13)));
        for (String text : ODD_TEXTS) {
            int n = rows.size() - 6;
            // The clocks of Europe skip this hour.
            TimestampData time =
                    TimestampData.fromLocalDateTime(
                            LocalDateTime.of(2021, 3, 28, 2, 30, 0, 1000 * (rows.size() - 1)));
            rows.add(
                    GenericRowData.of(
                            n,
                            StringData.fromString(text),
                            n > 0,
                            (byte) n,
                            (short) (n * 999),
                            n << 28,
                            (long) n << 60,
                            n / 7f,
                            n * 1e30,
                            DecimalData.fromBigDecimal(BigDecimal.valueOf(n * n, 3), 20, 3),
                            n * 100_000,
                            time,
                            time));
        }
        String source =
                "CREATE TABLE src %s WITH (%s)"
                        .formatted(
                                PARTITIONS.substring(0, PARTITIONS.indexOf("PARTITIONED")),
                                ProgrammedTable.options(rows.size(), rows::get));
        List<String> expected =
                Lines.of(new Session(Engine.STOCK).setUp(source).run("SELECT * FROM src"));
        for (Engine engine : Engine.values()) {
            Session session =
                    new Session(engine).setUp(source, ddl("t", PARTITIONS, table(engine)));
            DeltaTables.insert(
                    session, "INSERT INTO t SELECT * FROM src WHERE id IS NULL OR id > -9");
            assertThat(DeltaTables.filesEndingIn(".parquet", table(engine)))
                    .hasSameSizeAs(rows)
                    .allMatch(file -> table(engine).relativize(file).getNameCount() == 13);
            Lines.assertSame(expected, Lines.of(DeltaTables.read(session, "SELECT * FROM t")));
        }
        Path theirs = directory.resolve("theirs");
        List<String> read =
                Python.run(
                        """
                        import pyarrow.compute as pc
                        from deltalake import DeltaTable, write_deltalake
                        for path in args[1:]:
                            rows = DeltaTable(path).to_pyarrow_table()
                            emit(rows)
                        short = rows.filter(pc.fill_null(pc.less(pc.binary_length(rows['s']), 99), True))
                        write_deltalake(args[0], short, partition_by=rows.column_names[1:])
                        """,
                        theirs,
                        table(Engine.STOCK),
                        table(Engine.MILLRACE));
        Lines.assertSame(Stream.concat(expected.stream(), expected.stream()).toList(), read);
        for (Engine engine : Engine.values()) {
            Session session = new Session(engine).setUp(ddl("t", PARTITIONS, theirs));
            Lines.assertSame(
                    expected.subList(0, expected.size() - 1),
                    Lines.of(DeltaTables.read(session, "SELECT * FROM t")));
        }
    }

    private Path table(Engine engine) {
        return directory.resolve("a table " + engine);
    }
}
