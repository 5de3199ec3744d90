package millrace.tests.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import millrace.columnar.Conventions;
import millrace.columnar.DecodedBatch;
import millrace.columnar.FileRequest;
import millrace.columnar.ParquetReader;
import millrace.columnar.ParquetScan;
import millrace.columnar.RandomInput;
import millrace.columnar.UnsupportedFileException;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.RunnableWithException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Failures and closing, at the native reader's border with Java. */
class ReadingLifeTest {
    private static final RowType TYPE = Outcome.type("n BIGINT");

    @TempDir Path folder;
    private Path file;
    private ParquetScan scan;

    /** Does something before each read of a column chunk. */
    private record Watched(RandomInput file, RunnableWithException onChunk) implements RandomInput {
        @Override
        public String path() {
            return file.path();
        }

        @Override
        public long length() throws IOException {
            return file.length();
        }

        @Override
        public void read(long position, byte[] to, int size) throws IOException {
            try {
                if (position + size < length()) {
                    onChunk.run();
                }
            } catch (Exception e) {
                throw e instanceof IOException failure ? failure : new IOException(e);
            }
            file.read(position, to, size);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    @BeforeEach
    void open() throws IOException {
        List<RowData> rows =
                IntStream.range(0, 20_000)
                        .<RowData>mapToObj(n -> GenericRowData.of(n * 7L))
                        .toList();
        file = FlinkFiles.write(folder.resolve("f"), TYPE, rows, true, "compression=uncompressed");
        scan = new ParquetScan(TYPE, "true", 4096, Conventions.FLINK_UTC);
    }

    @AfterEach
    void close() {
        scan.close();
    }

    private ParquetReader reader(RunnableWithException onChunk) throws IOException {
        return scan.open(
                new Watched(Outcome.input(file), onChunk), new FileRequest(Outcome.byName(TYPE)));
    }

    @Test
    void passesOnWhatTheInputThrows() throws IOException {
        IOException failure = new InterruptedIOException("the store is away");
        long refused = ParquetScan.filesRefused();
        try (ParquetReader reader =
                reader(
                        () -> {
                            throw failure;
                        })) {
            assertThatThrownBy(reader::read).isSameAs(failure);
            assertThatThrownBy(reader::read).hasMessageContaining("has failed");
        }
        assertThat(ParquetScan.filesRefused()).isEqualTo(refused);
    }

    @Test
    void aGroupGivesEveryBatchBeforeAFailure() throws IOException {
        List<RowData> rows =
                IntStream.range(0, 400_000)
                        .<RowData>mapToObj(n -> GenericRowData.of(n * 7L))
                        .toList();
        file = FlinkFiles.write(folder.resolve("g"), TYPE, rows, true, "compression=uncompressed");
        long singly = progressUntilTheSecondChunkFails(reader -> List.of(reader.read()));
        assertThat(singly).isBetween(1L, rows.size() - 1L);
        assertThat(progressUntilTheSecondChunkFails(ParquetReader::readGroup)).isEqualTo(singly);
    }

    private long progressUntilTheSecondChunkFails(
            FunctionWithException<ParquetReader, List<DecodedBatch>, IOException> step) {
        IOException failure = new IOException("the store is away");
        AtomicInteger reads = new AtomicInteger();
        RunnableWithException onChunk =
                () -> {
                    if (reads.incrementAndGet() == 2) {
                        throw failure;
                    }
                };
        long progress = 0;
        try (ParquetReader reader = reader(onChunk)) {
            for (List<DecodedBatch> group; !(group = step.apply(reader)).isEmpty(); ) {
                progress = group.get(group.size() - 1).progress();
                group.forEach(DecodedBatch::close);
            }
        } catch (IOException e) {
            assertThat(e).isSameAs(failure);
        }
        return progress;
    }

    @Test
    void theScanMayCloseDuringARead() throws IOException {
        try (ParquetReader first = reader(() -> {});
                ParquetReader second =
                        reader(() -> CompletableFuture.runAsync(scan::close).get())) {
            DecodedBatch batch = first.read();
            assertThatThrownBy(second::read).hasMessageContaining("is closed");
            assertThatThrownBy(first::read).hasMessageContaining("is closed");
            assertThatThrownBy(batch::rows).hasMessageContaining("is closed");
            batch.close();
        }
    }

    @Test
    void countsAndNamesTheFilesThatItRefuses() throws IOException {
        long read = ParquetScan.filesRead();
        long refused = ParquetScan.filesRefused();
        assertThat(Outcome.ofMillrace(file, TYPE, Conventions.FLINK_UTC).rows()).hasSize(20_000);
        byte[] bytes = Files.readAllBytes(file);
        for (int size : new int[] {0, 11, bytes.length - 1}) {
            Files.write(file, Arrays.copyOf(bytes, size));
            assertThat(Outcome.ofMillrace(file, TYPE, Conventions.FLINK_UTC).failure())
                    .isInstanceOf(UnsupportedFileException.class)
                    .hasMessageContaining(file.toString());
        }
        assertThat(ParquetScan.filesRead()).isEqualTo(read + 1);
        assertThat(ParquetScan.filesRefused()).isEqualTo(refused + 3);
    }
}
