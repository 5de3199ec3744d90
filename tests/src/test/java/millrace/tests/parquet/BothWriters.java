package millrace.tests.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import millrace.columnar.Conventions;
import millrace.columnar.ParquetWriter;
import millrace.columnar.ParquetWriters;
import millrace.columnar.WriteSpec;
import millrace.columnar.WrittenFile;
import millrace.runtime.NativeLibrary;
import org.apache.flink.formats.parquet.row.ParquetRowDataBuilder;
import org.apache.flink.formats.parquet.utils.ParquetSchemaConverter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.io.LocalOutputFile;

/** Writes the same rows with flink-parquet and with our codec, each time into a new file. */
final class BothWriters {
    /** flink-parquet's options, which also decide our schema. */
    final Configuration options = new Configuration(false);

    boolean utc = true;

    /** Of our last file. */
    WrittenFile written;

    private final Path folder;
    private final RowType type;
    private final List<RowData> rows;

    BothWriters(Path folder, RowType type, List<RowData> rows) {
        assertThat(NativeLibrary.failure()).isEmpty();
        this.folder = folder;
        this.type = type;
        this.rows = rows;
    }

    static WriteSpec spec(RowType type, Object schema, Conventions conventions) {
        int[] fields = IntStream.range(0, type.getFieldCount()).toArray();
        return new WriteSpec(type, fields, schema, conventions);
    }

    WriteSpec spec() {
        return spec(
                type,
                ParquetSchemaConverter.convertToParquetMessageType("flink_schema", type, options),
                utc ? Conventions.FLINK_UTC : Conventions.FLINK_LOCAL);
    }

    StoredFile stock(Consumer<ParquetRowDataBuilder> settings) throws IOException {
        Path path = newFile();
        var builder = new ParquetRowDataBuilder(new LocalOutputFile(path), type, utc);
        settings.accept(builder.withConf(options));
        try (var writer = builder.build()) {
            for (RowData row : rows) {
                writer.write(row);
            }
        }
        return new StoredFile(path);
    }

    StoredFile stock() throws IOException {
        return stock(builder -> {});
    }

    StoredFile ours(Consumer<WriteSpec> settings) throws IOException {
        WriteSpec spec = spec();
        settings.accept(spec);
        return ours(spec);
    }

    StoredFile ours() throws IOException {
        return ours(spec());
    }

    StoredFile ours(WriteSpec spec) throws IOException {
        Path path = newFile();
        try (ParquetWriters writers = new ParquetWriters(spec);
                OutputStream out = Files.newOutputStream(path);
                ParquetWriter writer = writers.open(out)) {
            for (RowData row : rows) {
                writer.write(row);
            }
            written = writer.finish();
        }
        StoredFile file = new StoredFile(path);
        assertThat(written.rows).isEqualTo(rows.size());
        assertThat(written.bytes).isEqualTo(Files.size(path));
        assertThat(written.footer).isEqualTo(file.footerBytes());
        return file;
    }

    private Path newFile() throws IOException {
        return Files.createTempDirectory(folder, "").resolve("file.parquet");
    }
}
