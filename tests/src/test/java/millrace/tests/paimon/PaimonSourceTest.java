package millrace.tests.paimon;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static millrace.tests.paimon.Warehouse.BOUNDED;
import static org.apache.paimon.data.BinaryString.fromString;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import millrace.columnar.ParquetScan;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.RecordCounters;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import millrace.tests.lake.AllTypes;
import millrace.tests.lake.Lines;
import org.apache.flink.util.ExceptionUtils;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both engines read one table, and must give the same rows, order, timestamps and counts. */
class PaimonSourceTest {
    private static final String COLUMNS = "id INT NOT NULL, k INT, s STRING, part STRING NOT NULL";
    private static final String SMALL_PAGES =
            "'file.block-size' = '16 kb', 'parquet.page.row.count.limit' = '200'";

    private Warehouse warehouse;
    private Session stock;

    /** What a job emitted, and how many rows its source did. */
    private record Outcome(List<String> events, SortedMap<String, Long> counts) {
        long rowsRead() {
            return counts.entrySet().stream()
                    .filter(count -> count.getKey().matches(".* Source: .* numRecordsOut"))
                    .mapToLong(count -> count.getValue())
                    .sum();
        }
    }

    @BeforeEach
    void open(@TempDir Path directory) {
        warehouse = new Warehouse(directory);
        stock = warehouse.session(STOCK);
    }

    @Test
    void allTypes() throws Exception {
        AllTypes all = new AllTypes(300);
        stock.setUp(
                all.ddl("src"),
                "CREATE TABLE lake.db.t (%s) PARTITIONED BY (c_boolean)".formatted(all.columns()));
        Warehouse.insert(stock, "INSERT INTO lake.db.t SELECT * FROM src");
        compare("SELECT * FROM lake.db.t " + BOUNDED, 3);
        compare(
                "SELECT c_row_deep.r.y, c_row.b, id + 1, c_boolean, c_row_deep.l FROM lake.db.t "
                        + BOUNDED,
                3);
        Session session = warehouse.session(MILLRACE);
        Lines.assertSame(all.lines(), Lines.of(session.run("SELECT * FROM lake.db.t " + BOUNDED)));
    }

    @Test
    void filtersSkipWhatPaimonSkips() throws Exception {
        stock.setUp(
                """
                CREATE TABLE lake.db.t (%s) PARTITIONED BY (part)
                  WITH (%s, 'file-index.bitmap.columns' = 'k')"""
                        .formatted(COLUMNS, SMALL_PAGES));
        warehouse.commit("t", 20_000, PaimonSourceTest::row);
        String from = "SELECT id, s FROM lake.db.t " + BOUNDED;
        assertThat(compare(from + " WHERE id BETWEEN 7000 AND 7100 OR id = 19000", 2).rowsRead())
                .isBetween(200L, 2000L);
        assertThat(compare(from + " WHERE k IN (3, 5) AND part = 'p1'", 1).rowsRead())
                .isLessThan(500);
        assertThat(compare(from + " LIMIT 4500", 0).rowsRead()).isEqualTo(4500);
    }

    @Test
    @Tag("long")
    void schemaEvolution() throws Exception {
        stock.setUp(
                """
                CREATE TABLE lake.db.t (id INT, a INT, b STRING, r ROW<x INT, y STRING>,
                  l ARRAY<ROW<x INT>>, part INT) PARTITIONED BY (part)""");
        warehouse.commit(
                "t",
                50,
                i ->
                        GenericRow.of(
                                i,
                                -i,
                                fromString("old " + i),
                                i % 3 == 0 ? null : GenericRow.of(i, fromString("y")),
                                new GenericArray(new Object[] {GenericRow.of(i), null}),
                                i % 2 == 0 ? null : 1));
        stock.setUp(
                "ALTER TABLE lake.db.t DROP b",
                "ALTER TABLE lake.db.t ADD b STRING FIRST",
                "ALTER TABLE lake.db.t RENAME a TO renamed",
                "ALTER TABLE lake.db.t MODIFY r ROW<y STRING, z DATE>",
                "ALTER TABLE lake.db.t MODIFY l ARRAY<ROW<x INT, w STRING>>");
        warehouse.commit(
                "t",
                5,
                i -> GenericRow.of(fromString("new"), i, i, GenericRow.of(null, i), null, 1));
        compare("SELECT * FROM lake.db.t " + BOUNDED, 3);
        compare("SELECT r.z, b FROM lake.db.t " + BOUNDED, 3);

        stock.setUp("ALTER TABLE lake.db.t MODIFY renamed BIGINT");
        warehouse.commit("t", 5, i -> GenericRow.of(null, i, 1L << 40, null, null, 1));
        assertThat(filesReadBy("SELECT renamed, r.y FROM lake.db.t " + BOUNDED)).isEqualTo(1);
    }

    @Test
    void primaryKeysWithAndWithoutDeletionVectors() throws Exception {
        createKeyed("merged", "'write-only' = 'true'");
        createKeyed("masked", "'deletion-vectors.enabled' = 'true', " + SMALL_PAGES);
        // The second commit has left one partition alone, whose file needs no merge.
        assertThat(filesReadBy("SELECT * FROM lake.db.merged " + BOUNDED)).isEqualTo(1);
        assertThat(compare("SELECT * FROM lake.db.masked " + BOUNDED, 3).rowsRead())
                .isEqualTo(19_950);
    }

    @Test
    @Tag("long")
    void wideDeletionVectors() throws Exception {
        createKeyed(
                "masked",
                "'deletion-vectors.enabled' = 'true', 'deletion-vectors.bitmap64' = 'true', "
                        + SMALL_PAGES);
        compare("SELECT id, s FROM lake.db.masked " + BOUNDED + " WHERE id < 900", 3);
        compare("SELECT 1 FROM lake.db.masked " + BOUNDED, 3);
        compare("SELECT id FROM lake.db.masked " + BOUNDED + " LIMIT 120", 0);
    }

    @Test
    void byDefaultEachRowMovesTheWatermark() throws Exception {
        stock.setUp(
                """
                CREATE TABLE lake.db.t (%s, t AS TO_TIMESTAMP_LTZ(id * 1000, 3),
                  WATERMARK FOR t AS t - INTERVAL '1' SECOND)"""
                        .formatted(COLUMNS));
        // The second hundred are late.
        warehouse.commit("t", 200, i -> row(i % 100));
        compare(
                """
                SELECT TUMBLE_START(t, INTERVAL '10' SECOND), COUNT(*) FROM lake.db.t %s
                GROUP BY TUMBLE(t, INTERVAL '10' SECOND)"""
                        .formatted(BOUNDED),
                1);
    }

    @Test
    @Tag("long")
    void streamsWithChangelogsAndWatermarks() throws Exception {
        createKeyed("keyed", "'changelog-producer' = 'input'");
        stock.setUp(
                """
                CREATE TABLE lake.db.timed (%s, t AS TO_TIMESTAMP_LTZ(id * 1000, 3),
                  WATERMARK FOR t AS t - INTERVAL '1' SECOND)
                  WITH ('scan.watermark.emit.strategy' = 'on-event')"""
                        .formatted(COLUMNS));
        warehouse.commit("timed", 300, PaimonSourceTest::row);
        warehouse.commit("timed", 300, i -> row(i + 250));
        compare("SELECT id, t FROM lake.db.timed " + BOUNDED, 2);

        String hint = " /*+ OPTIONS('scan.snapshot-id' = '1') */";
        for (String table : List.of("keyed", "timed")) {
            int count = table.equals("keyed") ? 20_100 : 600;
            long before = ParquetScan.filesRead();
            List<List<String>> changes = new ArrayList<>();
            for (Engine engine : List.of(STOCK, MILLRACE)) {
                Recording sink = new Recording();
                String query = "SELECT id, k, s FROM lake.db." + table + hint;
                try (Job job = warehouse.session(engine).start(query, sink)) {
                    job.await("all changes", () -> sink.changes().size() >= count);
                }
                changes.add(Text.changes(sink));
            }
            assertThat(changes.get(1)).isEqualTo(changes.get(0));
            assertThat(ParquetScan.filesRead() > before).isEqualTo(table.equals("timed"));
        }
    }

    @Test
    @Tag("long")
    void aTableThatWasOrcReadsEachFileItsWay() throws Exception {
        stock.setUp("CREATE TABLE lake.db.t (%s) WITH ('file.format' = 'orc')".formatted(COLUMNS));
        warehouse.commit("t", 3000, PaimonSourceTest::row);
        stock.setUp("ALTER TABLE lake.db.t SET ('file.format' = 'parquet')");
        warehouse.commit("t", 3000, PaimonSourceTest::row);
        assertThat(filesReadBy("SELECT * FROM lake.db.t " + BOUNDED)).isEqualTo(1);
    }

    @Test
    @Tag("long")
    void badFilesFailAsOnStock() throws Exception {
        stock.setUp(
                "CREATE TABLE lake.db.t (%s) WITH (%s)".formatted(COLUMNS, SMALL_PAGES),
                "CREATE TABLE lake.db.other (id STRING NOT NULL, k STRING)");
        warehouse.commit("t", 20_000, PaimonSourceTest::row);
        warehouse.commit("other", 1, i -> GenericRow.of(fromString("a"), fromString("b")));
        Path file = warehouse.files("t").get(0).path();
        byte[] sound = Files.readAllBytes(file);

        byte[] scrambled = sound.clone();
        Arrays.fill(scrambled, sound.length / 2, sound.length / 2 + 3000, (byte) 0xff);
        byte[] absurd = sound.clone();
        ByteBuffer.wrap(absurd).order(ByteOrder.LITTLE_ENDIAN).putInt(sound.length - 8, 1 << 30);
        byte[] other = Files.readAllBytes(warehouse.files("other").get(0).path());
        // The table remembers the file's size, so the footer must stay at its end.
        byte[] foreign = Arrays.copyOf(other, sound.length);
        System.arraycopy(other, 0, foreign, sound.length - other.length, other.length);

        for (byte[] bad :
                Arrays.asList(
                        scrambled,
                        absurd,
                        foreign,
                        Arrays.copyOf(sound, 5000),
                        new byte[0],
                        null)) {
            Files.delete(file);
            if (bad != null) {
                Files.write(file, bad);
            }
            Throwable failure = failure(MILLRACE);
            assertThat(Text.rootCause(failure)).isEqualTo(Text.rootCause(failure(STOCK)));
            assertThat(ExceptionUtils.stringifyException(failure)).contains(file.toString());
        }
        String lenient =
                "/*+ OPTIONS('scan.bounded' = 'true', 'scan.ignore-lost-files' = 'true') */";
        warehouse.commit("t", 10, PaimonSourceTest::row);
        assertThat(compare("SELECT * FROM lake.db.t " + lenient, 1).rowsRead()).isEqualTo(10);
    }

    private Throwable failure(Engine engine) throws Exception {
        String query = "SELECT * FROM lake.db.t " + BOUNDED;
        try (Job job = warehouse.session(engine).start(query, new Recording())) {
            return job.awaitFailure().orElseThrow();
        }
    }

    /**
     * Has 20,000 rows, of which a second commit updates 50 and deletes 50, all in one partition.
     */
    private void createKeyed(String name, String options) throws Exception {
        stock.setUp(
                """
                CREATE TABLE lake.db.%s (%s, PRIMARY KEY (id, part) NOT ENFORCED)
                  PARTITIONED BY (part) WITH ('bucket' = '1', %s)"""
                        .formatted(name, COLUMNS, options));
        warehouse.commit(name, 20_000, PaimonSourceTest::row);
        warehouse.commit(
                name,
                100,
                i -> {
                    GenericRow row = row(2 * i * i);
                    row.setField(2, fromString("changed"));
                    row.setRowKind(i % 2 == 0 ? RowKind.DELETE : RowKind.UPDATE_AFTER);
                    return row;
                });
    }

    private static GenericRow row(int i) {
        return GenericRow.of(
                i,
                i % 13 == 0 ? null : i % 101,
                fromString("text " + i * 7919 % 10_007),
                fromString("p" + i % 2));
    }

    private long filesReadBy(String query) throws Exception {
        long before = ParquetScan.filesRead();
        compare(query, 0);
        return ParquetScan.filesRead() - before;
    }

    /** C++ must read at least so many files to their end, and refuse none. */
    private Outcome compare(String query, int nativeFiles) throws Exception {
        long read = ParquetScan.filesRead();
        long refused = ParquetScan.filesRefused();
        Outcome expected = run(STOCK, query);
        Outcome actual = run(MILLRACE, query);
        assertThat(actual.events).as(query).isNotEmpty().isEqualTo(expected.events);
        assertThat(actual.rowsRead()).as(query).isEqualTo(expected.rowsRead());
        assertThat(ParquetScan.filesRead() - read).as(query).isGreaterThanOrEqualTo(nativeFiles);
        assertThat(ParquetScan.filesRefused()).as(query).isEqualTo(refused);
        return actual;
    }

    private Outcome run(Engine engine, String query) throws Exception {
        Session session = warehouse.session(engine).set("pipeline.name", RecordCounters.JOB_NAME);
        Recording sink = new Recording();
        try (Job job = session.start(query, sink)) {
            assertThat(job.nativeSources()).hasSize(engine.isNative() ? 1 : 0);
            job.awaitEnd();
            return new Outcome(Text.events(sink), RecordCounters.take(job));
        }
    }
}
