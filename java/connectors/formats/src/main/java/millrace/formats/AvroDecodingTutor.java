package millrace.formats;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import millrace.runtime.PrivateField;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.util.RawValue;

/**
 * Passes on the writers' schemas that Flink has fetched. It also pauses the native decoder while
 * Flink's holds the surplus bytes of a message, as it will read those before the next one.
 */
final class AvroDecodingTutor implements Tutor {
    private static final long serialVersionUID = 1L;

    // At either limit the native decoder forgets all. Flink's registry client keeps as many.
    private static final int MAX_SCHEMAS = 1000;
    private static final int MAX_PLAN_CHARS = 16 << 20;

    private final AvroFormat format;
    private final boolean json;
    private final String avroPackage;
    private final Set<Integer> knownIds = new HashSet<>();
    private int planChars;
    private boolean paused;

    private transient Object schema;
    private transient Object records;
    private transient boolean tuned;
    private transient PrivateField decoder;
    private transient PrivateField position;
    private transient PrivateField limit;

    AvroDecodingTutor(AvroFormat format, boolean json, String avroPackage) {
        this.format = format;
        this.json = json;
        this.avroPackage = avroPackage;
    }

    @Override
    public Optional<String> firstLesson() {
        return AvroLibrary.tuning(avroPackage).map(property -> pause(true).toString());
    }

    @Override
    public Optional<String> lesson(Object schema, byte[] message) {
        if (schema != this.schema) {
            this.schema = schema;
            records = format.recordSchema(schema, AvroFormat.Direction.DECODING).orElseThrow();
            tuned = AvroLibrary.tuning(avroPackage).isPresent();
            decoder = new PrivateField(records.getClass(), "decoder");
        }
        if (json || tuned || (format == AvroFormat.DEBEZIUM && message.length == 0)) {
            return Optional.empty();
        }
        boolean wasPaused = paused;
        paused = holdsBytes(decoder.get(records));
        if (format != AvroFormat.PLAIN) {
            int id = ByteBuffer.wrap(message).getInt(1);
            if (!knownIds.contains(id)) {
                return Optional.of(introduce(id).toString());
            }
        }
        return paused == wasPaused ? Optional.empty() : Optional.of(pause(paused).toString());
    }

    private boolean holdsBytes(Object binaryDecoder) {
        if (position == null) {
            position = new PrivateField(binaryDecoder.getClass(), "pos");
            limit = new PrivateField(binaryDecoder.getClass(), "limit");
        }
        return !position.get(binaryDecoder).equals(limit.get(binaryDecoder));
    }

    private ObjectNode introduce(int id) {
        Object datumReader = PrivateField.read(records, "datumReader", Object.class);
        String plan =
                AvroPlans.of(
                                AvroLibrary.of(records),
                                PrivateField.read(datumReader, "actual", Object.class),
                                PrivateField.read(datumReader, "expected", Object.class))
                        .orElseGet(AvroPlans::error)
                        .toString();
        boolean forget =
                knownIds.size() == MAX_SCHEMAS || plan.length() > MAX_PLAN_CHARS - planChars;
        if (forget) {
            knownIds.clear();
            planChars = 0;
        }
        knownIds.add(id);
        planChars += plan.length();
        return pause(paused)
                .put("id", id)
                .put("forget", forget)
                .putRawValue("plan", new RawValue(plan));
    }

    private static ObjectNode pause(boolean paused) {
        return JsonNodeFactory.instance.objectNode().put("paused", paused);
    }
}
