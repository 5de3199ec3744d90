package millrace.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import millrace.tests.connectors.Recording;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Job;
import millrace.tests.harness.Session;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalInputFile;

/** Tables of Parquet on {@link BlockStorage}, and who has read or written their files. */
final class ParquetFiles {
    private ParquetFiles() {}

    /** {@code options} is empty or starts with a comma. */
    static String table(String name, String definition, Path folder, String options) {
        return """
                CREATE TABLE %s %s
                WITH ('connector' = 'filesystem', 'format' = 'parquet', 'path' = '%s'%s)"""
                .formatted(name, definition, BlockStorage.uriOf(folder), options);
    }

    /** Asserts that on Millrace C++ reads every file of the folder. */
    static Recording read(Session session, String query, Path folder) throws Exception {
        FileTables.assertNativeCodecs(session, query);
        BlockStorage.takeReadByFlink(folder);
        Recording rows = session.run(query);
        assertReadBy(session.engine(), folder);
        return rows;
    }

    static void assertReadBy(Engine engine, Path folder) {
        assertThat(BlockStorage.takeReadByFlink(folder))
                .as("whether Flink's reader ran")
                .isEqualTo(!engine.isNative());
    }

    static void insert(Session session, String sql) throws Exception {
        try (Job job = FileTables.startInsert(session, sql)) {
            job.awaitEnd();
        }
    }

    static void assertWrittenBy(Engine engine, Path folder) throws IOException {
        assertThat(committed(folder))
                .isNotEmpty()
                .allSatisfy(
                        file ->
                                assertThat(footer(file).getFileMetaData().getCreatedBy())
                                        .matches(
                                                writer ->
                                                        writer.startsWith("parquet-mr")
                                                                != engine.isNative()));
    }

    static List<Path> committed(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(
                            file -> file.getFileName().toString().matches("(compacted-)?part-.*"))
                    .sorted()
                    .toList();
        }
    }

    static ParquetMetadata footer(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            return reader.getFooter();
        }
    }
}
