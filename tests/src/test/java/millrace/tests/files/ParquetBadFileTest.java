package millrace.tests.files;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Comparison;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import millrace.tests.harness.Text;
import millrace.tests.lake.AllTypes;
import millrace.tests.lake.Python;
import org.apache.flink.util.ExceptionUtils;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that is no sound Parquet of the table's schema fares as on stock Flink. */
class ParquetBadFileTest {
    private static final String TABLE = "(id INT, c_string STRING)";
    private static final String QUERY = "SELECT id + 1, c_string FROM parquet_in";

    private static byte[] sound;
    private static List<BlockMetaData> rowGroups;

    @TempDir Path directory;

    @BeforeAll
    static void writeFile(@TempDir Path folder) throws Exception {
        AllTypes types = new AllTypes(1000).only("c_string").tame("c_string");
        String small = ", 'parquet.block.size' = '2000'";
        ParquetFiles.insert(
                new Session(STOCK)
                        .setUp(types.ddl("t"), ParquetFiles.table("f", TABLE, folder, small)),
                "INSERT INTO f SELECT * FROM t");
        Path file = ParquetFiles.committed(folder).get(0);
        sound = Files.readAllBytes(file);
        rowGroups = ParquetFiles.footer(file).getBlocks();
        assertThat(rowGroups).hasSizeGreaterThan(2);
    }

    @Test
    void aTruncatedFile() throws Exception {
        assertFailsAlike(Arrays.copyOf(sound, sound.length / 2), TABLE);
    }

    @Test
    void aDamagedRowGroupAfterSoundOnes() throws Exception {
        assertFailsAlike(withDamagedLastRowGroup(), TABLE);
    }

    @Test
    void aLimitEndsBeforeTheDamage() throws Exception {
        Files.write(directory.resolve("bad"), withDamagedLastRowGroup());
        assertSame("SELECT * FROM parquet_in LIMIT " + rowGroups.get(0).getRowCount(), TABLE);
    }

    @Tag("long")
    @Test
    void anEmptyFile() throws Exception {
        assertFailsAlike(new byte[0], TABLE);
    }

    /** Flink does not fail on a flat column that should hold arrays. */
    @Tag("long")
    @Test
    void aWrongSchemaThatFlinkReads() throws Exception {
        Files.write(directory.resolve("odd"), sound);
        assertSame(QUERY, "(id INT, c_string ARRAY<STRING>)");
    }

    /** Flink looks a value up in its dictionary only when it is read. */
    @Tag("long")
    @Test
    void aValueThatFailsAfterItsBatchWasRead(@TempDir Path folder) throws Exception {
        Python.run(
                """
                import pyarrow as pa, pyarrow.parquet as pq
                columns = {"id": pa.array([1], pa.int32()), "c_string": pa.array([1], pa.decimal128(5))}
                pq.write_table(pa.table(columns), args[0])
                """,
                folder.resolve("file"));
        assertFailsAlike(
                Files.readAllBytes(folder.resolve("file")), "(id INT, c_string DECIMAL(5))");
    }

    @Tag("long")
    @Test
    void aFooterOfAbsurdSize() throws Exception {
        ByteBuffer file = ByteBuffer.wrap(sound.clone()).order(ByteOrder.LITTLE_ENDIAN);
        assertFailsAlike(file.putInt(sound.length - 8, Integer.MAX_VALUE).array(), TABLE);
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"(id BIGINT, c_string STRING)", "(id INT, c_string INT)"})
    void aWrongSchema(String table) throws Exception {
        assertFailsAlike(sound, table);
    }

    private static byte[] withDamagedLastRowGroup() {
        byte[] file = sound.clone();
        int start = (int) rowGroups.get(rowGroups.size() - 1).getStartingPos();
        Arrays.fill(file, start, start + 20, (byte) 0xff);
        return file;
    }

    private void assertSame(String query, String table) throws Exception {
        FileTables.assertNativeCodecs(session(MILLRACE, table), query);
        Comparison.CHANGELOG.assertSame(
                Text.changes(session(STOCK, table).run(query)),
                Text.changes(session(MILLRACE, table).run(query)));
    }

    private void assertFailsAlike(byte[] content, String table) throws Exception {
        Path file = Files.write(directory.resolve("bad"), content);
        Throwable ours = failure(MILLRACE, table);

        assertThat(cause(ours)).isEqualTo(cause(failure(STOCK, table)));
        if (MILLRACE.isNative()) {
            assertThat(ExceptionUtils.stringifyException(ours)).contains(file + " is unreadable");
        }
    }

    /** In place of a path, Flink names an object. */
    private static String cause(Throwable failure) {
        return Text.rootCause(failure).replaceAll("@\\p{XDigit}+", "");
    }

    private Throwable failure(Engine engine, String table) throws Exception {
        Session session = session(engine, table);
        FileTables.assertNativeCodecs(session, QUERY);
        try (Job job = session.start(QUERY, new Recording())) {
            return job.awaitFailure().orElseThrow();
        }
    }

    private Session session(Engine engine, String table) {
        return new Session(engine).setUp(ParquetFiles.table("parquet_in", table, directory, ""));
    }
}
