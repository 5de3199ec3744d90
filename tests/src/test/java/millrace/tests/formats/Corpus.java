package millrace.tests.formats;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import millrace.formats.Codec;

/**
 * Keeps what the comparisons feed the codecs, as a start for fuzzing, if the property {@code
 * formats.corpus} names a folder. Each set-up gets a folder in that: decoder.json, encoder.json and
 * messages/.
 */
final class Corpus {
    private static final String ROOT = System.getProperty("formats.corpus");
    private static final int MAX_MESSAGES = 100;

    private Corpus() {}

    static void addEncoder(StockFormat format, Codec codec) throws IOException {
        if (ROOT != null) {
            Files.writeString(folder(format).resolve("encoder.json"), codec.config().toString());
        }
    }

    static void addDecoder(StockFormat format, Codec codec, List<byte[]> messages)
            throws IOException {
        if (ROOT == null) {
            return;
        }
        Files.writeString(folder(format).resolve("decoder.json"), codec.config().toString());
        Path folder = Files.createDirectories(folder(format).resolve("messages"));
        for (byte[] message : messages.subList(0, Math.min(messages.size(), MAX_MESSAGES))) {
            if (message != null) {
                Files.write(folder.resolve(Integer.toHexString(Arrays.hashCode(message))), message);
            }
        }
    }

    private static Path folder(StockFormat format) throws IOException {
        String name = format.tableOptions().get("format");
        return Files.createDirectories(
                Path.of(ROOT, name + "-" + Integer.toHexString(format.toString().hashCode())));
    }
}
