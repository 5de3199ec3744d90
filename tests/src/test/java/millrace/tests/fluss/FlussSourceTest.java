package millrace.tests.fluss;

import static millrace.tests.fluss.Fluss.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import millrace.tests.harness.Await;
import org.apache.fluss.client.table.writer.UpsertWriter;
import org.apache.fluss.row.GenericArray;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.row.TimestampNtz;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Fluss's tables read natively give what stock Flink's connector gives. */
class FlussSourceTest {
    private static final String EARLIEST = "/*+ OPTIONS('scan.startup.mode' = 'earliest') */";

    private static Fluss fluss;

    @BeforeAll
    static void startCluster() throws Exception {
        fluss = Fluss.shared();
    }

    @Test
    void allTypesInEachCompression() throws Exception {
        String table =
                "CREATE TABLE types_%s (%s) WITH ('table.log.arrow.compression.type' = '%1$s')";
        fluss.execute(
                FlussTypes.source("all_types"),
                table.formatted("zstd", FlussTypes.columns()),
                table.formatted("lz4_frame", FlussTypes.columns()),
                table.formatted("none", FlussTypes.columns()),
                """
                EXECUTE STATEMENT SET BEGIN
                  INSERT INTO types_zstd SELECT * FROM all_types;
                  INSERT INTO types_lz4_frame SELECT * FROM all_types;
                  INSERT INTO types_none SELECT * FROM all_types;
                END""");
        new Queries(fluss)
                .setUp("SET 'millrace.batch-size' = '250'")
                .add("SELECT " + FlussTypes.WITH_MAP_ORDERS + " FROM types_zstd", FlussTypes.ROWS)
                .add("SELECT * FROM types_lz4_frame", FlussTypes.ROWS)
                .add("SELECT * FROM types_none", FlussTypes.ROWS)
                .add("SELECT c_row_deep.r.y, c_row.c, id FROM types_zstd", FlussTypes.ROWS)
                .add("SELECT COUNT(*) FROM types_zstd", 2 * FlussTypes.ROWS - 1)
                .assertSame();
    }

    @Test
    @Tag("long")
    void logBatchesOfManySizesAndSchemas() throws Exception {
        fluss.execute(
                "CREATE TABLE grown (id INT, name STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)",
                "CREATE TABLE parts (id INT, part STRING) PARTITIONED BY (part)"
                        + " WITH ('bucket.num' = '3', 'bucket.key' = 'id')");
        fluss.append("grown", i -> row(i, name(i), second(i)), 0, 1, 2, 4097, 3, 9000, 1, 896);
        fluss.execute("ALTER TABLE grown ADD extra ROW<a BIGINT, b ARRAY<TIMESTAMP(9)>>");
        fluss.append("grown", i -> row(i, name(i), second(i), extra(i)), 14_000, 5, 1, 994);
        fluss.append("parts", i -> row(i, "p" + i % 4), 0, 10, 990);

        String windows =
                "CREATE TEMPORARY VIEW seconds AS SELECT window_start, COUNT(name) AS n FROM"
                        + " TUMBLE(TABLE grown, DESCRIPTOR(ts), INTERVAL '1000' SECOND(4))"
                        + " GROUP BY window_start, window_end";
        List<List<String>> results =
                new Queries(fluss)
                        .setUp(windows)
                        .add("SELECT * FROM grown", 15_000)
                        .add("SELECT name, id + 1 FROM grown WHERE MOD(id, 7) = 5", 2143)
                        .add("SELECT * FROM seconds", 14)
                        .addUnordered("SELECT part, id FROM parts", 1000)
                        .addUnordered("SELECT id FROM parts WHERE part = 'p1'", 250)
                        .assertSame();
        assertThat(results.get(0).get(13_999)).contains("NULL) @1");
        assertThat(results.get(0).get(14_001)).contains("14.001014001, NULL])");
    }

    @Test
    @Tag("long")
    void aChangelogWithAndWithoutASnapshot() throws Exception {
        fluss.execute("CREATE TABLE keyed (id INT PRIMARY KEY NOT ENFORCED, name STRING)");
        UpsertWriter writer = fluss.table("keyed").newUpsert().createWriter();
        for (int i = 0; i < 3000; i++) {
            writer.upsert(row(i % 1000, "v" + i));
        }
        writer.flush();
        // Deleting what is not there makes a log batch without rows.
        Await.result(writer.delete(row(-1, null)));
        Await.result(writer.delete(row(7, null)));
        Await.until(
                "a snapshot of all",
                () ->
                        Await.result(fluss.admin().getLatestKvSnapshots(Fluss.path("keyed")))
                                        .getLogOffset(0)
                                        .orElse(0)
                                == 5002);

        List<List<String>> results =
                new Queries(fluss)
                        .add("SELECT * FROM keyed " + EARLIEST, 5001)
                        .add("SELECT UPPER(name) FROM keyed " + EARLIEST, 5001)
                        .add("SELECT id + 1, name FROM keyed", 999)
                        .leavingToFluss(rows -> rows == 999)
                        .assertSame();
        assertThat(results.get(0).stream().map(change -> change.substring(0, 2)).distinct())
                .containsExactly("+I", "-U", "+U", "-D");
    }

    private static String name(int i) {
        return i % 5 == 0 ? null : "name " + i;
    }

    private static TimestampNtz second(int i) {
        return TimestampNtz.fromMillis(1000L * i);
    }

    private static InternalRow extra(int i) {
        Object[] times = {TimestampNtz.fromMillis(i, i), null};
        return i % 3 == 2 ? null : row((long) i, new GenericArray(times));
    }
}
