package millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Optional;

/**
 * Lets the native encoder begin once it is known what Flink puts before a value. With a registry
 * that is the id which the first row has got. In JSON it is a line separator, which Flink leaves
 * out of its first message, so that one has to be Flink's too.
 */
final class AvroEncodingTutor implements Tutor {
    private static final long serialVersionUID = 1L;
    private static final int HEADER_BYTES = 5;

    private final AvroFormat format;
    private final boolean json;
    private final String avroPackage;
    private boolean done;

    AvroEncodingTutor(AvroFormat format, boolean json, String avroPackage) {
        this.format = format;
        this.json = json;
        this.avroPackage = avroPackage;
    }

    @Override
    public Optional<String> firstLesson() {
        return format == AvroFormat.PLAIN && !json ? prefix(new byte[0]) : Optional.empty();
    }

    @Override
    public Optional<String> lesson(Object schema, byte[] message) {
        if (done || (format == AvroFormat.PLAIN && !json)) {
            return Optional.empty();
        }
        done = true;
        return prefix(
                json
                        ? System.lineSeparator().getBytes(UTF_8)
                        : Arrays.copyOf(message, HEADER_BYTES));
    }

    private Optional<String> prefix(byte[] bytes) {
        return AvroLibrary.tuning(avroPackage).isPresent()
                ? Optional.empty()
                : Optional.of("{\"prefix\":" + AvroPlans.bytes(bytes) + "}");
    }
}
