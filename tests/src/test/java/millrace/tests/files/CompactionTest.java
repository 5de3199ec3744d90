package millrace.tests.files;

import static millrace.tests.harness.Engine.MILLRACE;
import static millrace.tests.harness.Engine.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import millrace.tests.lake.AllTypes;
import millrace.tests.lake.Lines;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under {@code auto-compaction}, many small files of each partition become one. */
class CompactionTest {
    private static final String OPTIONS =
            """
            , 'auto-compaction' = 'true', 'compaction.file-size' = '1 gb',
            'sink.rolling-policy.file-size' = '2 b', 'sink.partition-commit.policy.kind' = 'success-file'""";

    @TempDir Path directory;

    @Test
    void parquetIsCopiedInBatches() throws Exception {
        AllTypes types = rows(600, "c_string", "c_timestamp9", "c_row_deep");
        assertSame(types, "parquet", ", 'parquet.block.size' = '1000'");
        ParquetFiles.assertWrittenBy(MILLRACE, directory.resolve(MILLRACE.name()));
    }

    @Test
    void json() throws Exception {
        assertSame(rows(30, "c_bigint"), "json", "");
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"csv", "debezium-json"})
    void otherTexts(String format) throws Exception {
        assertSame(rows(30, "c_bigint").with("c_bigint", "BIGINT NOT NULL"), format, "");
    }

    private static AllTypes rows(int count, String... columns) {
        return new AllTypes(count).only(columns).after1970().with("p", "BOOLEAN NOT NULL");
    }

    private void assertSame(AllTypes types, String format, String options) throws Exception {
        Lines.assertSame(
                write(STOCK, types, format, options), write(MILLRACE, types, format, options));
    }

    /** Returns what stock Flink reads back. */
    private List<String> write(Engine engine, AllTypes types, String format, String options)
            throws Exception {
        Path folder = directory.resolve(engine.name());
        String definition = "(%s) PARTITIONED BY (p)".formatted(types.columns());
        String table =
                ParquetFiles.table("file_out", definition, folder, OPTIONS + options)
                        .replace("'parquet',", "'" + format + "',");
        ParquetFiles.insert(
                new Session(engine).setUp(types.ddl("t"), table),
                "INSERT INTO file_out SELECT * FROM t WHERE id >= 0");

        if (format.equals("parquet")) {
            ParquetFiles.assertReadBy(engine, folder);
        }
        try (Stream<Path> files = Files.walk(folder).filter(Files::isRegularFile)) {
            assertThat(files.map(file -> file.getFileName().toString().replaceAll("-.*", "")))
                    .containsExactlyInAnyOrder("compacted", "compacted", "_SUCCESS", "_SUCCESS");
        }
        return Lines.of(new Session(STOCK).setUp(table).run("SELECT * FROM file_out"));
    }
}
