package millrace.tests.parquet;

import static millrace.tests.parquet.Outcome.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import millrace.columnar.Conventions;
import millrace.columnar.ParquetWriter;
import millrace.columnar.ParquetWriters;
import millrace.columnar.WriteSpec;
import millrace.runtime.edge.BatchBuilder;
import org.apache.flink.formats.parquet.row.ParquetRowDataBuilder;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the connectors rely on: their own schemas, many files at once, refusals and failures. */
class ParquetWritersTest {
    @TempDir Path folder;

    private static MessageType schema(String fields) {
        return MessageTypeParser.parseMessageType("message table {" + fields + "}");
    }

    private BothWriters writers(String fields, RowData... rows) {
        return new BothWriters(folder, type(fields), List.of(rows));
    }

    private StoredFile write(String field, String node, Conventions conventions, Object value)
            throws IOException {
        WriteSpec spec = BothWriters.spec(type(field), schema(node), conventions);
        return writers(field, GenericRowData.of(value)).ours(spec);
    }

    @Test
    void aFileHasTheSchemaThatItIsGiven() throws Exception {
        String fields =
                "skipped INT, t TIME(3), z TIMESTAMP_LTZ(6), n TIMESTAMP(9), d DECIMAL(9, 2),"
                        + " e DECIMAL(18, 2), u BINARY(16), m MAP<INT, INT>";
        MessageType schema =
                schema(
                        """
                        optional int64 t (TIME(MICROS,false)) = 1;
                        required int64 z (TIMESTAMP(MICROS,true)) = 2;
                        optional int64 n (TIMESTAMP(NANOS,false)) = 3;
                        optional int32 d (DECIMAL(9,2)) = 4;
                        optional int64 e (DECIMAL(18,2)) = 5;
                        optional fixed_len_byte_array(16) u (UUID) = 6;
                        optional group m (MAP) = 0 {
                          repeated group key_value {
                            required int32 key = 8;
                            optional int32 value = 9;
                          }
                        }
                        """);
        RowData row =
                GenericRowData.of(
                        0,
                        1,
                        TimestampData.fromEpochMillis(-1, 999_999),
                        TimestampData.fromEpochMillis(0, 7),
                        DecimalData.fromUnscaledLong(-2, 9, 2),
                        DecimalData.fromUnscaledLong(3, 18, 2),
                        new byte[16],
                        new GenericMapData(Collections.singletonMap(4, null)));
        int[] written = IntStream.range(1, 8).toArray();
        StoredFile file =
                writers(fields, row)
                        .ours(new WriteSpec(type(fields), written, schema, Conventions.ICEBERG));
        assertThat(file.schema().toString()).isEqualTo(schema.toString());
        assertThat(file.entries().stream().flatMap(List::stream))
                .containsExactly(
                        "0 1 1000",
                        "0 0 -1",
                        "0 1 7",
                        "0 1 -2",
                        "0 1 3",
                        "0 1 " + "00".repeat(16),
                        "0 2 4",
                        "0 2 ");
    }

    @Test
    void aValueThatTheFileCannotHoldFailsWithItsColumn() {
        assertThatThrownBy(() -> write("v INT", "required int32 v;", Conventions.PAIMON, null))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("'v' expected not null");
        assertThatThrownBy(() -> write("v INT", "required int32 v;", Conventions.ICEBERG, null))
                .isInstanceOf(NullPointerException.class);
        assertThatThrownBy(
                        () ->
                                write(
                                        "v BYTES",
                                        "required fixed_len_byte_array(2) v;",
                                        Conventions.ICEBERG,
                                        new byte[3]))
                .hasMessageContaining("size 3 does not match field type length 2 in 'v'");
        DecimalData large = DecimalData.fromUnscaledLong(-100, 2, 0);
        assertThatThrownBy(
                        () ->
                                write(
                                        "v DECIMAL(2, 0)",
                                        "required int32 v (DECIMAL(2,0));",
                                        Conventions.DELTA,
                                        large))
                .hasMessageContaining("'v': too large");
        TimestampData late = TimestampData.fromEpochMillis(Long.MAX_VALUE / 999);
        assertThatThrownBy(
                        () ->
                                write(
                                        "v TIMESTAMP(6)",
                                        "required int64 v (TIMESTAMP(MICROS,false));",
                                        Conventions.PAIMON,
                                        late))
                .isInstanceOf(ArithmeticException.class);
        RowData nullKey = GenericRowData.of(new GenericMapData(Collections.singletonMap(null, 1)));
        assertThatThrownBy(() -> writers("m MAP<INT, INT>", nullKey).ours())
                .hasMessageContaining("null keys in maps: 'm.key_value.key'");
        RowData nullElement = GenericRowData.of(new GenericArrayData(new Object[] {1, null}));
        assertThatThrownBy(() -> writers("a ARRAY<INT NOT NULL>", nullElement).ours())
                .hasMessageContaining("'a.list.element' expected not null");
    }

    @Test
    void whatCannotBeWrittenIsRefused() throws Exception {
        WriteSpec spec = writers("v INT").spec();
        assertThat(spec.refusal()).isEmpty();
        for (String codec : List.of("LZO", "LZ4", "BROTLI")) {
            spec.codec = codec;
            assertThat(spec.refusal()).contains("the Parquet codec " + codec);
        }
        assertThatThrownBy(() -> new ParquetWriters(spec)).hasMessageContaining("BROTLI");
        MessageType variant = schema("optional group v { required binary metadata; }");
        assertThat(BothWriters.spec(type("v VARIANT"), variant, Conventions.PAIMON).refusal())
                .contains("the type VARIANT in Parquet");
        assertThat(
                        BothWriters.spec(
                                        type("v INT"),
                                        schema("optional int64 v;"),
                                        Conventions.DELTA)
                                .refusal())
                .contains("the type INT in Parquet");
        assertThat(BothWriters.spec(type("v INT"), "no schema", Conventions.DELTA).refusal())
                .contains("an unknown version of parquet-java");

        String deepest = "ARRAY<".repeat(63) + "INT" + ">".repeat(63);
        Object value = 1;
        for (int i = 0; i < 63; i++) {
            value = new GenericArrayData(new Object[] {null, value});
        }
        BothWriters both = writers("v " + deepest, GenericRowData.of(value));
        both.ours().assertHoldsTheSameAs(both.stock());
        assertThat(writers("v ARRAY<" + deepest + ">").spec().refusal())
                .contains("types nested more than 64 deep in Parquet");
    }

    @Test
    void whatTheStreamThrowsPassesAndTheFileGetsNoFooter() throws Exception {
        IOException full = new IOException("The disk is full.");
        int[] calls = {0};
        OutputStream failing =
                new OutputStream() {
                    @Override
                    public void write(int unused) throws IOException {
                        calls[0]++;
                        throw full;
                    }
                };
        WriteSpec spec = writers("v INT").spec();
        spec.rowGroupBytes = 1;
        ByteArrayOutputStream abandoned = new ByteArrayOutputStream();
        ParquetWriter last;
        try (ParquetWriters writers = new ParquetWriters(spec);
                BatchBuilder builder =
                        new BatchBuilder(type("v INT"), BatchBuilder.EVERYTHING, 150)) {
            IntStream.range(0, 150).forEach(i -> builder.add(GenericRowData.of(i)));
            ParquetWriter writer = writers.open(failing);
            assertThatThrownBy(() -> writer.write(builder.build())).isSameAs(full);
            assertThatThrownBy(writer::finish).isInstanceOf(IOException.class).isNotSameAs(full);
            assertThatThrownBy(writers.open(failing)::finish).isSameAs(full);
            assertThat(calls[0]).isEqualTo(2);

            last = writers.open(abandoned);
            last.write(builder.build());
            last.write(GenericRowData.of(1));
        }
        assertThatThrownBy(last::finish).isInstanceOf(IOException.class);
        last.close();
        assertThat(abandoned.toString("ISO-8859-1")).startsWith("PAR1").doesNotEndWith("PAR1");
    }

    @Test
    void aFileMayHaveNoRows() throws Exception {
        BothWriters both = writers("v INT");
        StoredFile file = both.ours();
        assertThat(file.schema()).isEqualTo(both.stock().schema());
        assertThat(file.footer().row_groups).isEmpty();
    }

    @Test
    void aThousandFilesTakeRowsAndBatchesInOrder() throws Exception {
        RowType type = type("v BIGINT NOT NULL");
        List<ByteArrayOutputStream> streams = new ArrayList<>();
        try (ParquetWriters writers = new ParquetWriters(writers("v BIGINT NOT NULL").spec());
                BatchBuilder builder = new BatchBuilder(type, BatchBuilder.EVERYTHING, 1)) {
            List<ParquetWriter> files = new ArrayList<>();
            for (int file = 0; file < 1000; file++) {
                streams.add(new ByteArrayOutputStream());
                files.add(writers.open(streams.get(file)));
            }
            for (long value = 0; value < 6000; value += 3) {
                ParquetWriter file = files.get((int) (value / 3 % 1000));
                file.write(GenericRowData.of(value));
                builder.clear();
                builder.add(GenericRowData.of(value + 1));
                file.write(builder.build());
                file.write(GenericRowData.of(value + 2));
            }
            for (ParquetWriter file : files) {
                assertThat(file.finish().rows).isEqualTo(6);
            }
        }
        for (int file : new int[] {0, 1, 500, 999}) {
            Path path = Files.write(folder.resolve("f" + file), streams.get(file).toByteArray());
            assertThat(new StoredFile(path).entries().get(0))
                    .containsExactlyElementsOf(
                            Arrays.stream(new int[] {0, 1, 2, 3000, 3001, 3002})
                                    .mapToObj(offset -> "0 0 " + (3 * file + offset))
                                    .toList());
        }
    }

    @Test
    void theSizeOfAnOpenFileIsCloseToStocks() throws Exception {
        String fields = "id BIGINT, few STRING, many STRING";
        WriteSpec spec = writers(fields).spec();
        spec.codec = "SNAPPY";
        Random random = new Random(1);
        try (ParquetWriters writers = new ParquetWriters(spec);
                var stock =
                        new ParquetRowDataBuilder(
                                        new LocalOutputFile(folder.resolve("f")),
                                        type(fields),
                                        true)
                                .withCompressionCodec(CompressionCodecName.SNAPPY)
                                .build()) {
            ParquetWriter ours = writers.open(OutputStream.nullOutputStream());
            for (long id = 1; id <= 50_000; id++) {
                StringData few = StringData.fromString("kind " + random.nextInt(50));
                RowData row =
                        GenericRowData.of(id, few, StringData.fromString("n" + random.nextLong()));
                ours.write(row);
                stock.write(row);
                if (id % 7000 == 0) {
                    assertThat((double) ours.size() / stock.getDataSize()).isBetween(0.9, 1.1);
                }
            }
        }
    }
}
