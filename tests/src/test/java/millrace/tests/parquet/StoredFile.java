package millrace.tests.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;

/** What a file holds, as parquet-java reads it below any conversion to a type of Flink's. */
record StoredFile(Path path) {
    /** Making these parses Hadoop's defaults. */
    private static final ParquetConfiguration OPTIONS = new HadoopParquetConfiguration();

    ParquetFileReader open() throws IOException {
        return ParquetFileReader.open(
                new LocalInputFile(path),
                ParquetReadOptions.builder(OPTIONS).usePageChecksumVerification().build());
    }

    byte[] footerBytes() throws IOException {
        byte[] file = Files.readAllBytes(path);
        int end = file.length - 8;
        int size = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
        return Arrays.copyOfRange(file, end - size, end);
    }

    FileMetaData footer() throws IOException {
        return parse(footerBytes());
    }

    static FileMetaData parse(byte[] footer) throws IOException {
        return Util.readFileMetaData(new ByteArrayInputStream(footer));
    }

    MessageType schema() throws IOException {
        try (ParquetFileReader reader = open()) {
            return reader.getFileMetaData().getSchema();
        }
    }

    /** Levels and values must be equal, wherever pages and row groups end. */
    void assertHoldsTheSameAs(StoredFile stock) throws IOException {
        MessageType schema = schema();
        assertThat(schema.toString()).isEqualTo(stock.schema().toString());
        List<List<String>> ours = entries();
        List<List<String>> theirs = stock.entries();
        for (int leaf = 0; leaf < ours.size(); leaf++) {
            Object[] actual = ours.get(leaf).toArray();
            Object[] expected = theirs.get(leaf).toArray();
            String name = schema.getColumns().get(leaf).toString();
            assertThat(actual.length).as(name).isPositive().isEqualTo(expected.length);
            int at = Math.max(Arrays.mismatch(actual, expected), 0);
            assertThat(actual[at]).as("entry %d of %s", at, name).isEqualTo(expected[at]);
        }
    }

    /** For each leaf, the levels of each entry and its value. */
    List<List<String>> entries() throws IOException {
        List<List<String>> entries = new ArrayList<>();
        try (ParquetFileReader reader = open()) {
            MessageType schema = reader.getFileMetaData().getSchema();
            List<ColumnDescriptor> leaves = schema.getColumns();
            leaves.forEach(unused -> entries.add(new ArrayList<>()));
            var converter = new DummyRecordConverter(schema).getRootConverter();
            for (PageReadStore pages; (pages = reader.readNextRowGroup()) != null; ) {
                var store = new ColumnReadStoreImpl(pages, converter, schema, null);
                for (int leaf = 0; leaf < leaves.size(); leaf++) {
                    ColumnReader column = store.getColumnReader(leaves.get(leaf));
                    long count = pages.getPageReader(leaves.get(leaf)).getTotalValueCount();
                    for (; count > 0; count--) {
                        entries.get(leaf).add(entry(column));
                        column.consume();
                    }
                }
            }
        }
        return entries;
    }

    private static String entry(ColumnReader column) {
        int definition = column.getCurrentDefinitionLevel();
        String levels = column.getCurrentRepetitionLevel() + " " + definition + " ";
        if (definition < column.getDescriptor().getMaxDefinitionLevel()) {
            return levels;
        }
        return levels
                + switch (column.getDescriptor().getPrimitiveType().getPrimitiveTypeName()) {
                    case BOOLEAN -> column.getBoolean();
                    case INT32 -> column.getInteger();
                    case INT64 -> column.getLong();
                    case FLOAT -> Float.floatToRawIntBits(column.getFloat());
                    case DOUBLE -> Double.doubleToRawLongBits(column.getDouble());
                    default -> HexFormat.of().formatHex(column.getBinary().getBytes());
                };
    }

    /** Of each chunk, as the footer has them. */
    List<String> statistics() throws IOException {
        List<String> lines = new ArrayList<>();
        for (var group : footer().row_groups) {
            for (ColumnChunk chunk : group.columns) {
                var found = chunk.meta_data.statistics;
                String line = chunk.meta_data.path_in_schema + " " + chunk.meta_data.num_values;
                if (found != null && found.isSetNull_count()) {
                    line += " " + found.null_count;
                    line += " " + hex(found.getMin_value()) + " " + hex(found.getMax_value());
                }
                lines.add(line);
            }
        }
        return lines;
    }

    private static String hex(byte[] bytes) {
        return bytes == null ? "none" : HexFormat.of().formatHex(bytes);
    }

    /** Of each chunk: which encodings its pages use, and what its page index says. */
    List<String> pages() throws IOException {
        List<String> lines = new ArrayList<>();
        try (ParquetFileReader reader = open()) {
            for (ColumnChunkMetaData chunk : reader.getRowGroups().get(0).getColumns()) {
                String line = chunk.getPath() + " " + chunk.getEncodingStats().getDataEncodings();
                var index = reader.readColumnIndex(chunk);
                if (index != null) {
                    line += " " + index.getNullPages() + index.getNullCounts();
                    line += hex(index.getMinValues()) + hex(index.getMaxValues());
                }
                lines.add(line);
            }
        }
        return lines;
    }

    private static String hex(List<ByteBuffer> buffers) {
        return buffers.stream()
                .map(bytes -> hex(Binary.fromConstantByteBuffer(bytes).getBytes()))
                .toList()
                .toString();
    }
}
