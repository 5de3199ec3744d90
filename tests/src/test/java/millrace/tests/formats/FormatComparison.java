package millrace.tests.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.formats.Codec;
import millrace.formats.Formats;
import millrace.formats.MessageBuffer;
import millrace.formats.MessageDecoder;
import millrace.formats.MessageEncoder;
import millrace.runtime.NativeLibrary;
import millrace.runtime.connector.Claim;
import millrace.runtime.edge.BatchBuilder;
import millrace.runtime.edge.BatchRef;
import millrace.runtime.edge.BatchRows;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * Runs one of Flink's formats and its native codec side by side, without a job. As in a connector,
 * what the codec is unsure of goes to a second instance of Flink's.
 */
public final class FormatComparison {
    private static final int BATCH_SIZE = 50;

    /** The texts say which messages or rows were not handled natively. */
    public record Outcome(List<byte[]> messages, int natively, List<String> left, int failures) {
        public Outcome assertAllNative() {
            return assertLeftAtMost(0);
        }

        /** Not counting those on which Flink fails. */
        public Outcome assertLeftAtMost(int count) {
            assertThat(left.size())
                    .as("left to Flink, such as %s", left.stream().limit(3).toList())
                    .isLessThanOrEqualTo(count);
            assertThat(natively).as("handled natively").isPositive();
            return this;
        }
    }

    private final StockFormat format;
    private boolean reopens;
    private Consumer<Object> reset = decoder -> {};

    public FormatComparison(StockFormat format) {
        assertThat(NativeLibrary.failure()).isEmpty();
        this.format = format;
    }

    /** For a format whose failure, which ends a job, leaves its instance spoilt. */
    public FormatComparison reopeningAfterFailures() {
        reopens = true;
        return this;
    }

    /** Cheaper than reopening: {@code reset} makes a decoder that has failed as good as new. */
    public FormatComparison resettingAfterFailures(Consumer<Object> reset) {
        this.reset = reset;
        return this;
    }

    public static List<byte[]> utf8(String... messages) {
        return Arrays.stream(messages)
                .map(text -> text == null ? null : text.getBytes(StandardCharsets.UTF_8))
                .toList();
    }

    public Claim<Codec> decoding() {
        return Formats.decoding(format.tableOptions(), "format", format.decoder());
    }

    public Claim<Codec> encoding() {
        return Formats.encoding(
                format.tableOptions(), "format", format.encoder(), format.rowType());
    }

    /** Equal bytes, or the same failure, for each row. The outcome has what was written. */
    public Outcome assertWrites(List<RowData> rows) throws Exception {
        RowType type = format.rowType();
        SerializationSchema<RowData> stock = format.openEncoder();
        SerializationSchema<RowData> standby = format.openEncoder();
        List<byte[]> written = new ArrayList<>();
        List<String> left = new ArrayList<>();
        int[] fields = IntStream.range(0, type.getFieldCount()).toArray();
        Codec codec = claimed(encoding());
        Corpus.addEncoder(format, codec, rows);
        try (MessageEncoder encoder = new MessageEncoder(codec, fields);
                BatchBuilder batch = new BatchBuilder(type, BatchBuilder.EVERYTHING, BATCH_SIZE)) {
            for (int first = 0; first < rows.size(); first += batch.size()) {
                batch.clear();
                while (!batch.isFull() && first + batch.size() < rows.size()) {
                    batch.add(rows.get(first + batch.size()));
                }
                encoder.pointTo(batch.build());
                for (int i = 0; i < batch.size(); i++) {
                    RowData row = rows.get(first + i);
                    String shown = InternalText.row(row, type, field -> true);
                    byte[] expected;
                    try {
                        expected = stock.serialize(row);
                    } catch (Exception | AssertionError e) {
                        assertThat(encoder.isUnsure(i))
                                .withFailMessage("%s: only Flink fails on %s: %s", format, shown, e)
                                .isTrue();
                        stock = reopens ? format.openEncoder() : stock;
                        continue;
                    }
                    boolean unsure = encoder.isUnsure(i);
                    byte[] actual = unsure ? standby.serialize(row) : encoder.message(i);
                    if (unsure) {
                        encoder.learn(standby, actual);
                        left.add(shown);
                    }
                    assertThat(InternalText.bytes(actual))
                            .as("%s writes %s", format, shown)
                            .isEqualTo(InternalText.bytes(expected));
                    written.add(expected);
                }
            }
        }
        return new Outcome(
                written, written.size() - left.size(), left, rows.size() - written.size());
    }

    /** Equal rows, or the same failure, for each message, whichever fields are demanded. */
    public Outcome assertReads(List<byte[]> messages) throws Exception {
        Codec codec = claimed(decoding());
        Corpus.addDecoder(format, codec, messages);
        List<IntPredicate> demands = List.of(field -> true, field -> field % 2 == 1, f -> false);
        List<List<String>> expected = readWithStock(messages, codec.rowType(), demands);
        List<Outcome> outcomes = new ArrayList<>();
        for (int i = 0; i < demands.size(); i++) {
            outcomes.add(assertReads(codec, messages, demands.get(i), expected.get(i)));
        }
        return outcomes.get(0);
    }

    /** For each demand, a text per message. It is null where Flink fails. */
    private List<List<String>> readWithStock(
            List<byte[]> messages, RowType type, List<IntPredicate> demands) throws Exception {
        List<List<String>> texts = new ArrayList<>();
        demands.forEach(demand -> texts.add(new ArrayList<>()));
        DeserializationSchema<RowData> stock = format.openDecoder();
        for (byte[] message : messages) {
            List<RowData> rows = new ArrayList<>();
            try {
                stock.deserialize(message, new ListCollector<>(rows));
            } catch (Exception | AssertionError | OutOfMemoryError | StackOverflowError e) {
                rows = null;
                reset.accept(stock);
                stock = reopens ? format.openDecoder() : stock;
            }
            for (int i = 0; i < demands.size(); i++) {
                texts.get(i).add(rows == null ? null : text(rows, type, demands.get(i)));
            }
        }
        return texts;
    }

    private Outcome assertReads(
            Codec codec, List<byte[]> messages, IntPredicate demanded, List<String> expected)
            throws Exception {
        RowType type = codec.rowType();
        String demand =
                IntStream.range(0, type.getFieldCount())
                        .mapToObj(field -> String.valueOf(demanded.test(field)))
                        .collect(Collectors.joining(",", "[", "]"));
        DeserializationSchema<RowData> standby = format.openDecoder();
        BatchRows rows = new BatchRows(type);
        List<String> left = new ArrayList<>();
        int natively = 0;
        try (MessageDecoder decoder = new MessageDecoder(codec, demand, BATCH_SIZE);
                MessageBuffer buffer = new MessageBuffer(messages.size())) {
            messages.forEach(buffer::add);
            for (int next = 0; next < messages.size(); ) {
                BatchRef batch = decoder.decode(buffer, next, messages.size());
                rows.pointTo(batch);
                for (int row = 0, i = 0; i < decoder.consumed(); i++, next++, natively++) {
                    List<RowData> decoded = new ArrayList<>();
                    while (row < batch.size() && decoder.origin(row) == i) {
                        decoded.add(rows.copy(row++));
                    }
                    String text = text(decoded, type, demanded);
                    assertRead(messages.get(next), demand, text, expected.get(next));
                }
                if (decoder.isUnsure()) {
                    byte[] message = messages.get(next);
                    if (expected.get(next) != null) {
                        List<RowData> decoded = new ArrayList<>();
                        standby.deserialize(message, new ListCollector<>(decoded));
                        decoder.learn(standby, message);
                        assertRead(
                                message, demand, text(decoded, type, demanded), expected.get(next));
                        left.add(InternalText.bytes(message));
                    } else {
                        reset.accept(standby);
                    }
                    next++;
                }
            }
        }
        return new Outcome(messages, natively, left, messages.size() - natively - left.size());
    }

    private void assertRead(byte[] message, String demand, String actual, String expected) {
        if (!actual.equals(expected)) {
            assertThat(actual)
                    .as("%s reads %s of %s", format, demand, InternalText.bytes(message))
                    .isEqualTo(expected == null ? "a failure" : expected);
        }
    }

    private static String text(List<RowData> rows, RowType type, IntPredicate shown) {
        return rows.stream().map(row -> InternalText.row(row, type, shown)).toList().toString();
    }

    private Codec claimed(Claim<Codec> claim) {
        return claim.value()
                .orElseThrow(() -> new AssertionError(format + ": " + claim.reason().orElse("")));
    }
}
