package millrace.tests.formats;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import millrace.formats.Codec;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.util.RawValue;
import org.apache.flink.table.data.RowData;

/**
 * Keeps what the comparisons feed the codecs, as a start for fuzzing, if the property {@code
 * fuzz.setups} names a folder. Each set-up gets a folder in that: decoder.json, encoder.json and
 * messages/.
 */
final class Corpus {
    private static final String ROOT = System.getProperty("fuzz.setups");
    private static final int MAX_MESSAGES = 100;
    private static final Set<String> CONFIGURED = new HashSet<>();

    private Corpus() {}

    static void addEncoder(StockFormat format, Codec codec, List<RowData> rows) throws Exception {
        if (ROOT == null || Files.exists(folder(format).resolve("encoder.json"))) {
            return;
        }
        ObjectNode config = codec.config();
        Codec.Lessons lessons = codec.lessons();
        SerializationSchema<RowData> stock = format.openEncoder();
        for (RowData row : rows.subList(0, Math.min(rows.size(), MAX_MESSAGES))) {
            byte[] message;
            try {
                message = stock.serialize(row);
            } catch (Exception | AssertionError e) {
                break;
            }
            addLesson(lessons.from(stock, message), config);
        }
        Files.writeString(folder(format).resolve("encoder.json"), config.toString());
    }

    static void addDecoder(StockFormat format, Codec codec, List<byte[]> messages)
            throws Exception {
        if (ROOT == null) {
            return;
        }
        if (CONFIGURED.add(format.toString())) {
            Files.writeString(
                    folder(format).resolve("decoder.json"), taught(format, codec, messages));
        }
        Path folder = Files.createDirectories(folder(format).resolve("messages"));
        for (byte[] message : messages.subList(0, Math.min(messages.size(), MAX_MESSAGES))) {
            if (message != null) {
                Files.write(folder.resolve(Integer.toHexString(Arrays.hashCode(message))), message);
            }
        }
    }

    /** The configuration, with what Flink's decoder has to teach about the messages. */
    private static String taught(StockFormat format, Codec codec, List<byte[]> messages)
            throws Exception {
        ObjectNode config = codec.config();
        Codec.Lessons lessons = codec.lessons();
        DeserializationSchema<RowData> stock = format.openDecoder();
        for (byte[] message : messages.subList(0, Math.min(messages.size(), MAX_MESSAGES))) {
            try {
                stock.deserialize(message, new ListCollector<>(new ArrayList<>()));
            } catch (Exception | AssertionError | OutOfMemoryError | StackOverflowError e) {
                stock = format.openDecoder();
                continue;
            }
            addLesson(lessons.from(stock, message), config);
        }
        return config.toString();
    }

    private static void addLesson(Optional<byte[]> lesson, ObjectNode config) {
        lesson.map(bytes -> new RawValue(new String(bytes, StandardCharsets.UTF_8)))
                .ifPresent(json -> config.withArray("/lessons").addRawValue(json));
    }

    private static Path folder(StockFormat format) throws IOException {
        String name = format.tableOptions().get("format");
        return Files.createDirectories(
                Path.of(ROOT, name + "-" + Integer.toHexString(format.toString().hashCode())));
    }
}
