package millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;

/** Tells C++'s NameFilter whether a message's database and table match Canal's patterns. */
final class CanalFilterTutor implements Tutor {
    private static final long serialVersionUID = 1L;
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** Bounds the codec's memory, and the stack that a match takes. MySQL allows 64. */
    private static final int LONGEST_NAME = 128;

    /** By the member that they are for, in the order in which Flink tries them. */
    private final Map<String, Pattern> patterns;

    CanalFilterTutor(Map<String, Pattern> patterns) {
        this.patterns = patterns;
    }

    @Override
    public Optional<String> lesson(Object schema, byte[] message) {
        JsonNode root;
        try {
            root = MAPPER.readTree(message);
        } catch (IOException malformed) {
            return Optional.empty();
        }
        ArrayNode facts = MAPPER.createArrayNode();
        for (Map.Entry<String, Pattern> filter : patterns.entrySet()) {
            String name = root.path(filter.getKey()).textValue();
            if (name == null
                    || name.length() > LONGEST_NAME
                    || !UTF_8.newEncoder().canEncode(name)) {
                break;
            }
            boolean passes = filter.getValue().matcher(name).matches();
            facts.addObject()
                    .put("member", filter.getKey())
                    .put("name", name)
                    .put("passes", passes);
            if (!passes) {
                break;
            }
        }
        return facts.isEmpty() ? Optional.empty() : Optional.of(facts.toString());
    }
}
